package io.pooltrace.cli.tune;

import io.pooltrace.cli.live.Sizes;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.text.Text;
import java.util.ArrayList;
import java.util.List;

/** A change of one pool's sizes, and what it will and will not do. */
record Change(
        Sizes before,
        Sizes after,
        String queueClass,
        int queueCapacity,
        boolean coreTimesOut,
        boolean growsBeforeQueueing) {
    private static final String[] UNITS = {"us", "ms", "s"};

    boolean isEmpty() {
        return before.equals(after);
    }

    /** The options that lead back. */
    String undoOptions() {
        return (before.core() == after.core() ? "" : " --core " + before.core())
                + (before.max() == after.max() ? "" : " --max " + before.max())
                + (changesKeepAlive() ? " --keep-alive " + exactly(before.keepAliveNanos() / 1000) : "");
    }

    private static String exactly(long micros) {
        long amount = micros;
        int unit = 0;
        for (; unit < UNITS.length - 1 && amount % 1000 == 0; unit++) {
            amount /= 1000;
        }
        return amount + UNITS[unit];
    }

    List<String> advice() {
        List<String> advice = new ArrayList<>();
        boolean unusedMax = after.max() > Math.max(1, after.core());
        if (after.max() != before.max() && unusedMax && neverGrows()) {
            advice.add("The new max has no effect: the queue is unbounded, so the pool never grows past its core size."
                    + (after.max() > before.max()
                            ? " --core " + after.max() + " would add the workers."
                            : " --core sets its size."));
        } else if (after.max() > before.max() && unusedMax && growsOnlyWhenFull() && queueCapacity > 0) {
            advice.add("Workers beyond the core size start only while the queue is full, at "
                    + Text.count(queueCapacity, "task") + ". A higher --core starts them sooner.");
        }
        if (changesKeepAlive() && !coreTimesOut && after.core() > 0 && (!unusedMax || neverGrows())) {
            advice.add("The new keep-alive has no effect: it applies to workers beyond the core size, and this pool"
                    + " starts none. A lower --core would let idle workers go.");
        }
        if (after.core() < before.core() && unusedMax) {
            advice.add("Workers beyond the new core size leave only after idling for the keep-alive. To shed them under"
                    + " load, lower --max too.");
        }
        if (mostWorkers(before) == 1 && mostWorkers(after) > 1) {
            advice.add("This pool ran one task at a time, in order. If its tasks rely on that, undo the change now.");
        }
        return advice;
    }

    private int mostWorkers(Sizes sizes) {
        return neverGrows() ? Math.max(1, sizes.core()) : sizes.max();
    }

    private boolean changesKeepAlive() {
        return before.keepAliveNanos() != after.keepAliveNanos();
    }

    private boolean neverGrows() {
        return growsOnlyWhenFull() && queueCapacity == PoolInfo.UNBOUNDED;
    }

    /** A queue that is not the JDK's may refuse a task while it has room, to make its pool grow. */
    private boolean growsOnlyWhenFull() {
        return !growsBeforeQueueing && queueClass.startsWith("java.util.concurrent.");
    }
}
