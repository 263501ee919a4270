package io.pooltrace.agent;

import io.pooltrace.capture.probe.PoolProbe;
import io.pooltrace.recorder.Recorder;
import io.pooltrace.recorder.stream.KnownPools;
import io.pooltrace.recording.Order;
import io.pooltrace.recording.PoolInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The pools of the run in progress, under the ids and names that the recorder gave them. */
final class TracedPools {
    static final long PATIENCE_NANOS = 5_000_000_000L;

    private static final long POLL_NANOS = 10_000_000;

    record Pool(PoolProbe probe, Object executor, PoolInfo info) implements Comparable<Pool> {
        @Override
        public int compareTo(Pool other) {
            return Integer.compare(info.id(), other.info.id());
        }
    }

    private TracedPools() {}

    /** Those not shut down, by id. It waits for the recorder to read of the newest. */
    static List<Pool> running(TracingRun run) {
        Recorder recorder = run.recorder();
        if (recorder == null) {
            return List.of();
        }
        KnownPools known = recorder.pools;
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        List<Pool> running = new ArrayList<>();
        for (PoolProbe probe : PoolProbe.all()) {
            Object executor = probe.get();
            if (executor != null && probe.unlistedIn() == null && !probe.adapter.isShutdown(executor)) {
                PoolInfo info = known.infoOf(probe);
                while (info == null && pauseBefore(deadline)) {
                    info = known.infoOf(probe);
                }
                if (info != null) {
                    running.add(new Pool(probe, executor, info));
                }
            }
        }
        return Order.sorted(running, Comparator.naturalOrder());
    }

    /** Gives our other threads a moment. False, at once, if the deadline has passed. */
    static boolean pauseBefore(long deadlineNanoTime) {
        if (deadlineNanoTime - System.nanoTime() <= 0) {
            return false;
        }
        LockSupport.parkNanos(POLL_NANOS);
        return true;
    }
}
