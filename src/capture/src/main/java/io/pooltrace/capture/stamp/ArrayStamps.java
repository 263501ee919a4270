package io.pooltrace.capture.stamp;

import io.pooltrace.capture.base.NotInlined;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The stamps of an {@code ArrayBlockingQueue}'s tasks, each at its task's index. The queue's own methods call it, under
 * the queue's lock. It has pages only where there are tasks, so a large queue that stays short costs little.
 */
public final class ArrayStamps {
    /** The field that holds one, in a queue class that the agent could give it to. */
    public static final String FIELD = "pooltraceStamps";

    private static final int PAGE_BITS = 8;
    private static final int PAGE_SLOTS = 1 << PAGE_BITS;

    /** A queue of up to this many pages keeps them. */
    private static final int KEPT_PAGES = 16;

    /** Whether the queue's class has the advice that calls these. Written by the agent. */
    static volatile boolean carried;

    private static final class StampPage {
        final long[] words;

        @Nullable
        String @Nullable [] traces;

        StampPage(int slots) {
            words = new long[2 * slots];
        }
    }

    private final int capacity;
    private final @Nullable StampPage[] pages;
    private @Nullable StampPage spare;
    private int lastPut;

    ArrayStamps(int capacity) {
        this.capacity = capacity;
        pages = new StampPage[((capacity - 1) >> PAGE_BITS) + 1];
    }

    public static void setCarried(boolean value) {
        carried = value;
    }

    /** Call for every task that enters, with null for one that has no stamp: the slot may hold an old one. */
    public void put(int index, @Nullable Stamp stamp) {
        lastPut = index;
        if (stamp == null) {
            write(index, 0, 0, null);
        } else {
            write(index, stamp.ticket, stamp.timing, stamp.trace);
        }
    }

    /** The queue closes a gap. */
    public void move(int from, int to) {
        StampPage page = pages[from >> PAGE_BITS];
        int slot = from & (PAGE_SLOTS - 1);
        if (page == null) {
            write(to, 0, 0, null);
        } else {
            write(to, page.words[2 * slot], page.words[2 * slot + 1], page.traces == null ? null : page.traces[slot]);
        }
    }

    public void read(int index, Stamp into) {
        StampPage page = pages[index >> PAGE_BITS];
        int slot = index & (PAGE_SLOTS - 1);
        if (page == null) {
            into.clear();
        } else {
            @Nullable String[] traces = page.traces;
            into.set(page.words[2 * slot], page.words[2 * slot + 1], traces == null ? null : traces[slot]);
        }
    }

    /** The oldest task, which was at that index, has left. */
    public void headLeft(int index) {
        StampPage page = pages[index >> PAGE_BITS];
        int slot = index & (PAGE_SLOTS - 1);
        if (page != null && page.traces != null) {
            page.traces[slot] = null;
        }
        if (page != null && slot == PAGE_SLOTS - 1 && pages.length > KEPT_PAGES) {
            leave(page, index);
        }
    }

    @NotInlined
    private void leave(StampPage page, int index) {
        // In a queue that is nearly full, the newest tasks have come round into this page.
        if (lastPut == index || lastPut >> PAGE_BITS != index >> PAGE_BITS) {
            pages[index >> PAGE_BITS] = null;
            Arrays.fill(page.words, 0);
            page.traces = null;
            spare = page;
        }
    }

    private void write(int index, long ticket, long timing, @Nullable String trace) {
        StampPage page = pages[index >> PAGE_BITS];
        if (page == null && (ticket == 0 || (page = openPage(index)) == null)) {
            return;
        }
        int slot = index & (PAGE_SLOTS - 1);
        if (trace != null || page.traces != null) {
            setTrace(page, slot, trace);
        }
        page.words[2 * slot] = ticket;
        page.words[2 * slot + 1] = timing;
    }

    @NotInlined
    private @Nullable StampPage openPage(int index) {
        try {
            StampPage page = spare != null ? spare : new StampPage(Math.min(capacity, PAGE_SLOTS));
            spare = null;
            pages[index >> PAGE_BITS] = page;
            return page;
        } catch (OutOfMemoryError full) {
            return null;
        }
    }

    @NotInlined
    private static void setTrace(StampPage page, int slot, @Nullable String trace) {
        try {
            if (page.traces == null) {
                page.traces = new String[page.words.length / 2];
            }
            page.traces[slot] = trace;
        } catch (OutOfMemoryError ignored) {
            // Only the submission has the trace id then.
        }
    }
}
