package io.pooltrace.recorder.stream;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The memory that all pools' {@link TaskTable}s share, and its cap. */
final class PageStore {
    static final int ENTRIES = 64;
    static final int LONGS_AN_ENTRY = 3;

    private static final int PAGE_BYTES = ENTRIES * LONGS_AN_ENTRY * Long.BYTES + 72;
    private static final int SPARE_PAGES = 256;
    private static final int MOST_TRACE_PAGES = 256;

    /** Soft, so that a long queue of ours gives way when the application needs the heap. */
    static final class Page extends SoftReference<long[]> {
        @Nullable
        String @Nullable [] traces;

        Page(long[] entries) {
            super(entries);
        }
    }

    private final ArrayDeque<Page> spare = new ArrayDeque<>();
    private long room;
    private int tracePages;

    PageStore(long bytes) {
        room = bytes;
    }

    /** Null at the cap. */
    @Nullable
    Page take() {
        if (!reserve(PAGE_BYTES)) {
            return null;
        }
        Page page = spare.pollLast();
        return page != null && page.get() != null ? page : new Page(new long[ENTRIES * LONGS_AN_ENTRY]);
    }

    void giveBack(Page page) {
        room += PAGE_BYTES;
        if (page.traces != null) {
            page.traces = null;
            tracePages--;
        }
        if (spare.size() < SPARE_PAGES) {
            spare.addLast(page);
        }
    }

    /** Past a limit the trace id is not kept, and only the task's submission carries it. */
    void setTrace(Page page, int entry, @Nullable String trace) {
        if (page.traces == null && trace != null && tracePages < MOST_TRACE_PAGES) {
            page.traces = new String[ENTRIES];
            tracePages++;
        }
        if (page.traces != null) {
            page.traces[entry] = trace;
        }
    }

    boolean reserve(long bytes) {
        if (bytes > room) {
            return false;
        }
        room -= bytes;
        return true;
    }

    void release(long bytes) {
        room += bytes;
    }
}
