package io.pooltrace.boot;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.Pools;
import io.pooltrace.capture.Submissions;
import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.model.Removal;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionException;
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
            Submissions.submitting(probe, (Runnable) task);
        }
    }

    @Hook
    public static void submissionThrew(Object thrown, Object pool, @Nullable Object task) {
        PoolProbe probe = task == null ? null : InPlace.probe(pool);
        if (probe != null) {
            Submissions.failed(probe);
        }
    }

    @Hook
    public static void repeating(Object task, Object pool) {
        PoolProbe probe = InPlace.probe(pool);
        if (probe != null) {
            Submissions.repeating(probe, (Runnable) task);
        }
    }

    @StandIn
    @Hidden
    public static boolean offer(BlockingQueue<Object> queue, Object task, Object pool) {
        boolean taken = queue.offer(task);
        try {
            offered(taken, pool);
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        return taken;
    }

    @StandIn
    @Hidden
    public static boolean add(BlockingQueue<Object> queue, Object task, Object pool) {
        boolean taken = queue.add(task);
        try {
            offered(taken, pool);
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        return taken;
    }

    /** Also what Tomcat's forced offer reports. */
    @Hook
    public static void offered(boolean taken, Object pool) {
        PoolProbe probe = taken ? InPlace.probe(pool) : null;
        if (probe != null) {
            Submissions.enqueued(probe, probe.access.queue(pool));
        }
    }

    @StandIn
    @Hidden
    public static void rejectedExecution(RejectedExecutionHandler handler, Runnable task, ThreadPoolExecutor pool) {
        PoolProbe probe = null;
        long token = -1;
        try {
            probe = InPlace.probe(pool);
            token = probe == null ? -1 : Submissions.rejecting(probe, task, handler);
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        boolean threw = true;
        try {
            handler.rejectedExecution(task, pool);
            threw = false;
        } finally {
            try {
                if (probe != null) {
                    Submissions.rejected(probe, task, handler, token, threw);
                }
            } catch (Throwable fault) {
                Faults.latest = fault;
            }
        }
    }

    /** A handler that returns has the last word. */
    @Hook
    public static void tomcatHandlerReturned(Object pool, Object task) {
        rejectedForGood(pool, task, false);
    }

    /** Tomcat answers a {@code RejectedExecutionException} by forcing the task into the queue, so that is not final. */
    @Hook
    public static void tomcatHandlerThrew(Object thrown, Object pool, Object task) {
        if (!(thrown instanceof RejectedExecutionException)) {
            rejectedForGood(pool, task, true);
        }
    }

    @Hook
    public static void tomcatSubmissionThrew(Object thrown, Object pool, @Nullable Object task) {
        if (task != null && thrown instanceof RejectedExecutionException) {
            rejectedForGood(pool, task, true);
        } else {
            submissionThrew(thrown, pool, task);
        }
    }

    private static void rejectedForGood(Object pool, Object task, boolean threw) {
        PoolProbe probe = InPlace.probe(pool);
        if (probe != null) {
            Object handler = probe.access.handler(pool);
            long token = Submissions.rejecting(probe, (Runnable) task, handler);
            Submissions.rejected(probe, (Runnable) task, handler, token, threw);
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
            Submissions.removed(probe, task, Removal.REMOVED);
        }
    }

    @Hook
    public static void drained(Object tasks, Object pool) {
        PoolProbe probe = InPlace.probe(pool);
        if (probe != null) {
            for (Object task : (List<?>) tasks) {
                Submissions.removed(probe, task, Removal.DRAINED);
            }
        }
    }

    /** DiscardOldestPolicy's poll, which our own pool cannot see either. */
    @StandIn
    @Hidden
    public static @Nullable Object poll(BlockingQueue<Object> queue, Object pool) {
        Object oldest = queue.poll();
        try {
            PoolProbe probe = Pools.find(pool);
            if (oldest != null && probe != null) {
                Submissions.removed(probe, oldest, Removal.DISCARDED);
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        return oldest;
    }
}
