package io.pooltrace.recording.store;

import io.pooltrace.recording.Span;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Summary.Window;
import io.pooltrace.recording.Windows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What waits for the disk. It is the only state that the recorder's thread and the disk thread share, and its lock is
 * never held over I/O. Everything in it is capped in bytes, each sort of summary on a shelf of its own. When it is
 * full, blocks are refused, each series' windows merge into one, and a summary with a key still replaces its
 * predecessor.
 */
final class DiskQueue implements DetailBlock.Output {
    private static final long MIN_CAP_BYTES = 4 << 20;
    private static final long MAX_CAP_BYTES = 32 << 20;
    private static final int PARTS_OF_HEAP = 64;
    private static final int BLOCK_OVERHEAD_BYTES = 64;

    /** Less than this waits for the next flush, since waking a thread costs as much as writing a block. */
    private static final int WAKING_BYTES = 256 << 10;

    private static final int MAX_WINDOW_BYTES = 3 << 20;
    private static final int SHELF_BYTES = 2 << 20;
    private static final int MAX_KEPT_SPANS = 256;

    private final Thread consumer;

    /** For blocks, and again for each sort of summary that holds totals. */
    private final long capBytes;

    /** Linked, since an {@code ArrayDeque} that fails to grow forgets what it holds. */
    private final Queue<DetailBlock> blocks = new ConcurrentLinkedQueue<>();

    private long blockBytes;
    private boolean bounded = true;
    private boolean refused;

    private final Map<Object, Summary> summaries = new LinkedHashMap<>();
    private final Map<Object, Long> bytesOnShelves = new HashMap<>();

    /** Replaced, never changed. Earliest first. */
    private List<KeptSpan> keptSpans = new ArrayList<>();

    DiskQueue(Thread consumer, long capBytes) {
        this.consumer = consumer;
        this.capBytes = capBytes;
    }

    /** Enough for a flood while the disk thread waits for a core, yet little of the application's heap. */
    static long capFor(long maxHeapBytes) {
        return Math.max(MIN_CAP_BYTES, Math.min(MAX_CAP_BYTES, maxHeapBytes / PARTS_OF_HEAP));
    }

    @Override
    public boolean offer(DetailBlock block) {
        synchronized (this) {
            if (blockBytes >= capBytes && bounded) {
                refused = true;
                return false;
            }
            blocks.add(block);
            blockBytes += block.bytes().length + BLOCK_OVERHEAD_BYTES;
            if (blockBytes < WAKING_BYTES) {
                return true;
            }
        }
        LockSupport.unpark(consumer);
        return true;
    }

    /** The last blocks of a run are let past the bound. */
    synchronized void setBounded(boolean value) {
        bounded = value;
    }

    synchronized boolean hasRefused() {
        return refused;
    }

    /** The oldest block, which stays here until it has been written. */
    synchronized @Nullable DetailBlock peekBlock() {
        return blocks.peek();
    }

    synchronized void removeBlock() {
        blockBytes -= blocks.remove().bytes().length + BLOCK_OVERHEAD_BYTES;
    }

    synchronized void add(Summary summary) {
        Object key = SummaryCodec.keyOf(summary);
        Object shelf = SummaryCodec.shelfOf(summary);
        if (key != null) {
            refused |= !put(key, summary, shelf, capBytes);
        } else if (!(summary instanceof Window window)) {
            put(new Object(), summary, shelf, SHELF_BYTES);
        } else if (!put(new Object(), window, shelf, MAX_WINDOW_BYTES)) {
            Object series = List.of(Window.class, window.series());
            Window merged = summaries.get(series) instanceof Window earlier ? Windows.merge(earlier, window) : window;
            refused |= !put(series, merged, "merged windows", capBytes);
        }
    }

    /** Returns false if the shelf is full and this would add to it. */
    private boolean put(Object key, Summary summary, Object shelf, long shelfBytes) {
        Summary replaced = summaries.get(key);
        long added = HeldBytes.of(summary) - (replaced == null ? 0 : HeldBytes.of(replaced));
        long held = bytesOnShelves.getOrDefault(shelf, 0L);
        if (added > 0 && held >= shelfBytes) {
            return false;
        }
        bytesOnShelves.put(shelf, held + added);
        summaries.put(key, summary);
        return true;
    }

    synchronized boolean hasSummaries() {
        return !summaries.isEmpty();
    }

    synchronized void moveSummariesTo(Collection<Summary> target) {
        // ArrayDeque.addAll would spin a lambda class on the exit path.
        for (Summary summary : summaries.values()) {
            target.add(summary);
        }
        summaries.clear();
        bytesOnShelves.clear();
    }

    /** One that begins within the latest extends it. */
    synchronized void add(KeptSpan keptSpan) {
        List<KeptSpan> changed = new ArrayList<>(keptSpans);
        Span span = keptSpan.span();
        KeptSpan latest = changed.isEmpty() ? null : changed.get(changed.size() - 1);
        if (latest != null && latest.span().overlaps(span.from(), span.from())) {
            Span both = new Span(latest.span().from(), Math.max(latest.span().to(), span.to()));
            changed.set(changed.size() - 1, new KeptSpan(both, latest.moment()));
        } else if (changed.size() < MAX_KEPT_SPANS) {
            changed.add(keptSpan);
        }
        keptSpans = changed;
    }

    synchronized List<KeptSpan> keptSpans() {
        return keptSpans;
    }
}
