package io.pooltrace.recorder.stream;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.WorkerProbe;
import io.pooltrace.recording.PoolInfo;
import org.jspecify.annotations.Nullable;

/** What the watchdog may ask of the recorder's books. An answer is at least as new as the tick that it is handling. */
public final class Known {
    private Known() {}

    /** Null until the recorder has read of the pool. */
    public static @Nullable PoolInfo infoOf(PoolProbe probe) {
        return probe.memo instanceof PoolState pool ? pool.info : null;
    }

    public static String typeName(String className) {
        return Kinds.typeName(className);
    }

    /** Whether the task that {@code child} is running was submitted by the one that {@code parent} is running. */
    public static boolean runsChildOf(WorkerProbe child, WorkerProbe parent) {
        return child.memo instanceof WorkerState young
                && parent.memo instanceof WorkerState old
                && child != parent
                && young.running
                && old.running
                && old.slot != 0
                && young.task.parentSlot == old.slot
                && old.startMicros <= young.task.micros;
    }
}
