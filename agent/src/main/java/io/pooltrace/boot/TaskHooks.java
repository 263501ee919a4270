package io.pooltrace.boot;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.model.Removal;
import io.pooltrace.capture.probe.PoolProbe;
import io.pooltrace.capture.probe.Rejections;
import io.pooltrace.capture.probe.Removals;
import io.pooltrace.capture.probe.Submission;
import io.pooltrace.capture.probe.Submissions;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import jdk.internal.vm.annotation.Hidden;
import org.jspecify.annotations.Nullable;

/** A task's way into a stock pool, and every way out but running. */
public final class TaskHooks {
    private TaskHooks() {}

    @Hook
    public static void submitting(Object pool, Object task) {
        PoolProbe probe = InPlace.probe(pool);
        if (probe != null) {
            Submissions.submitting(probe, task);
        }
    }

    @Hook
    public static void submissionThrew(Object thrown, Object pool, @Nullable Object task) {
        PoolProbe probe = InPlace.probe(pool);
        if (probe != null && task != null) {
            Submissions.failed(probe, task);
        }
    }

    @StandIn
    @Hidden
    public static boolean offer(BlockingQueue<Object> queue, Object task, Object pool) {
        PoolProbe probe = null;
        Submission submission = null;
        try {
            probe = InPlace.probe(pool);
            submission = probe == null ? null : Submissions.offering(probe, queue, task);
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        boolean taken = queue.offer(task);
        try {
            if (probe != null) {
                Submissions.offered(submission, probe, queue, task, taken);
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        return taken;
    }

    @StandIn
    @Hidden
    public static void rejectedExecution(RejectedExecutionHandler handler, Runnable task, ThreadPoolExecutor pool) {
        Submission submission = null;
        try {
            PoolProbe probe = InPlace.probe(pool);
            submission = probe == null ? null : Rejections.rejecting(probe, task, handler);
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        boolean threw = true;
        try {
            Rejections.requireStack(submission);
            handler.rejectedExecution(task, pool);
            threw = false;
        } finally {
            try {
                Rejections.rejected(submission, task, handler, threw);
            } catch (Throwable fault) {
                Faults.latest = fault;
            }
        }
    }

    @Hook
    public static void removing(Object pool) {
        if (InPlace.probe(pool) != null) {
            Removals.removing();
        }
    }

    @StandIn
    @Hidden
    public static boolean remove(BlockingQueue<Object> queue, Object task, Object pool) {
        boolean removed = queue.remove(task);
        try {
            if (removed) {
                removed(pool, task);
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        return removed;
    }

    @Hook
    public static void removed(Object pool, Object task) {
        PoolProbe probe = InPlace.probe(pool);
        if (probe != null) {
            Removals.removed(probe, task, Removal.REMOVED);
        }
    }

    @Hook
    public static void draining(Object pool) {
        PoolProbe probe = InPlace.probe(pool);
        if (probe != null) {
            Removals.draining(probe);
        }
    }

    /** {@code result} is the tasks, or what was thrown. */
    @Hook
    public static void drained(Object result, Object pool) {
        PoolProbe probe = InPlace.probe(pool);
        if (probe != null) {
            Removals.drained(probe, result instanceof List<?> tasks ? tasks : null);
        }
    }

    /** DiscardOldestPolicy's poll, which our own pool cannot see either. */
    @StandIn
    @Hidden
    public static @Nullable Object poll(BlockingQueue<Object> queue, Object pool) {
        Object oldest = queue.poll();
        try {
            PoolProbe probe = PoolProbe.of(pool);
            if (oldest != null && probe != null) {
                Removals.removed(probe, oldest, Removal.DISCARDED);
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        return oldest;
    }
}
