package io.pooltrace.recorder.watch;

import io.pooltrace.capture.base.FutureTasks;
import io.pooltrace.capture.probe.PoolProbe;
import io.pooltrace.capture.stamp.TaskType;
import io.pooltrace.recording.Evidence.CancelledTasks;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Summary;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the cancelled tasks in deep queues. A cancellation tells the pool nothing, so the queue has to be read. */
final class CancelledMonitor implements Monitor {
    private static final int DEEP = 100;

    /** A short queue that cancelled tasks have filled rejects live ones, so it is worth a look too. */
    private static final int LEAST_WHEN_FULL = 10;

    /** Past this many, only the head of the queue is read. */
    private static final int MOST_WALKED = 200_000;

    private static final int MOST_INSPECTED = 10_000;

    private static final class DeepQueue {
        final Pace pace = new Pace();
        int reportedDepth;
        int inspectedDepth;

        @Nullable
        CancelledTasks recorded;
    }

    private final Budget budget;
    private final Map<PoolProbe, DeepQueue> deep = new HashMap<>();

    CancelledMonitor(Budget budget) {
        this.budget = budget;
    }

    @Override
    public void tick(Tick tick, Reports reports) {
        findDeep(tick);
        for (Iterator<Map.Entry<PoolProbe, DeepQueue>> all = deep.entrySet().iterator(); all.hasNext(); ) {
            Map.Entry<PoolProbe, DeepQueue> entry = all.next();
            PoolProbe probe = entry.getKey();
            DeepQueue queue = entry.getValue();
            int depth = probe.refersTo(null) || probe.isTerminated() ? 0 : Queues.depth(probe, queue.reportedDepth);
            if (!isDeep(tick.pools().infoOf(probe), depth)) {
                end(queue, depth, tick, reports);
                all.remove();
                continue;
            }
            if (depth >= 2L * queue.inspectedDepth) {
                queue.pace.changed(tick.time());
            }
            if ((tick.last() || queue.pace.isDue(tick.time(), Pace.MINUTE)) && budget.allows(false)) {
                long start = System.nanoTime();
                queue.pace.done(tick.time());
                queue.inspectedDepth = depth;
                inspect(probe, queue, tick, reports);
                budget.spend(System.nanoTime() - start);
            }
        }
    }

    private static boolean isDeep(@Nullable PoolInfo pool, int depth) {
        boolean nearlyFull = pool != null && pool.queueCapacity() > 0 && depth * 10L >= pool.queueCapacity() * 9L;
        return depth >= DEEP || (nearlyFull && depth >= LEAST_WHEN_FULL);
    }

    /** By their statuses, since a scheduler whose tasks are not yet due is not among the busy pools. */
    private void findDeep(Tick tick) {
        Map<Integer, Summary.PoolStatus> statuses = new HashMap<>();
        for (Summary summary : tick.fresh()) {
            if (summary instanceof Summary.PoolStatus status) {
                statuses.put(status.pool().series(), status);
            }
        }
        for (Map.Entry<PoolProbe, DeepQueue> entry : deep.entrySet()) {
            PoolInfo pool = tick.pools().infoOf(entry.getKey());
            Summary.PoolStatus status = pool == null ? null : statuses.remove(pool.series());
            if (status != null) {
                entry.getValue().reportedDepth = status.gauges().depth();
            }
        }
        boolean anyNew = false;
        for (Summary.PoolStatus status : statuses.values()) {
            anyNew |= isDeep(status.pool(), status.gauges().depth());
        }
        if (!anyNew || !budget.allows(false)) {
            return;
        }
        long start = System.nanoTime();
        for (PoolProbe probe : PoolProbe.all()) {
            PoolInfo pool = tick.pools().infoOf(probe);
            Summary.PoolStatus status = pool == null ? null : statuses.get(pool.series());
            int depth = status == null ? 0 : status.gauges().depth();
            if (isDeep(pool, depth)) {
                DeepQueue queue = new DeepQueue();
                queue.reportedDepth = depth;
                deep.put(probe, queue);
            }
        }
        budget.spend(System.nanoTime() - start);
    }

    private static void inspect(PoolProbe probe, DeepQueue queue, Tick tick, Reports reports) {
        int depth = queue.inspectedDepth;
        int walked = Math.min(depth, MOST_WALKED);
        int inspected = 0;
        int cancelled = 0;
        Map<Class<?>, Integer> byClass = new HashMap<>();
        Class<?> commonest = null;
        Iterator<?> tasks = Queues.tasksOf(probe);
        for (int i = 0; i < walked && tasks.hasNext(); i++) {
            Object task = tasks.next();
            // Scattered, since a fixed stride could fall in step with the application's pattern.
            if (((Integer.toUnsignedLong(i * 0x9E3779B9) * walked) >>> Integer.SIZE) >= MOST_INSPECTED) {
                continue;
            }
            inspected++;
            if (FutureTasks.isCancelled(task)) {
                cancelled++;
                int count = byClass.getOrDefault(task.getClass(), 0) + 1;
                byClass.put(task.getClass(), count);
                commonest = count > byClass.getOrDefault(commonest, 0) ? task.getClass() : commonest;
            }
        }
        PoolInfo pool = tick.pools().infoOf(probe);
        if (commonest == null || pool == null) {
            end(queue, depth, tick, reports);
            return;
        }
        String type = TaskType.nameOf(commonest.getName());
        queue.recorded = new CancelledTasks(tick.time(), pool, depth, inspected, cancelled, type);
        reports.summary(queue.recorded);
    }

    private static void end(DeepQueue queue, int depth, Tick tick, Reports reports) {
        CancelledTasks was = queue.recorded;
        if (was != null) {
            reports.summary(new CancelledTasks(tick.time(), was.pool(), depth, 0, 0, was.type()));
            queue.recorded = null;
        }
    }
}
