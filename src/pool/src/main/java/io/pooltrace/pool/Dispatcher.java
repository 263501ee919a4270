package io.pooltrace.pool;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.Submissions;
import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.model.Removal;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the admission rule on a real queue and real threads, and takes tasks out of the queue unrun. Tasks are
 * never wrapped. No lock is held while a task is offered or rejected, since queues and handlers call back into the pool.
 */
final class Dispatcher extends Admission<Runnable> {
    final TracedPool pool;
    final Workers workers;
    private final Lifecycle lifecycle;

    Dispatcher(TracedPool pool, Workers workers) {
        this.pool = pool;
        this.workers = workers;
        this.lifecycle = workers.lifecycle;
    }

    void submit(Runnable task) {
        PoolProbe probe = workers.probe;
        if (probe == null) {
            admit(task);
            return;
        }
        try {
            Submissions.submitting(probe, task);
        } catch (StackOverflowError overflow) {
            Faults.latest = overflow;
        }
        try {
            admit(task);
        } catch (Throwable thrown) {
            try {
                Submissions.failed(probe);
            } catch (StackOverflowError overflow) {
                Faults.latest = overflow;
            }
            throw thrown;
        }
    }

    @Override
    protected int workers() {
        return lifecycle.workers();
    }

    @Override
    protected int coreSize() {
        return pool.stockCore();
    }

    @Override
    protected int maxSize() {
        return pool.stockMax();
    }

    @Override
    protected boolean startWorker(@Nullable Runnable firstTask, boolean belowCore) {
        return workers.start(firstTask, belowCore);
    }

    @Override
    protected boolean enqueue(Runnable task) {
        BlockingQueue<Runnable> queue = pool.stockQueue();
        if (lifecycle.phase() != Lifecycle.RUNNING || !queue.offer(task)) {
            return false;
        }
        try {
            if (workers.probe != null) {
                Submissions.enqueued(workers.probe, queue);
            }
        } catch (StackOverflowError overflow) {
            Faults.latest = overflow;
        }
        return true;
    }

    /** If the task is no longer in the queue, a worker or {@code shutdownNow} has it, and answers for it. */
    @Override
    protected boolean takeBack(Runnable task) {
        return lifecycle.phase() != Lifecycle.RUNNING && pool.remove(task);
    }

    @Override
    protected void reject(Runnable task) {
        RejectedExecutionHandler handler = pool.stockHandler();
        PoolProbe probe = workers.probe;
        long token = -1;
        try {
            if (probe != null) {
                token = Submissions.rejecting(probe, task, handler);
            }
        } catch (StackOverflowError overflow) {
            Faults.latest = overflow;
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
            } catch (StackOverflowError overflow) {
                Faults.latest = overflow;
            }
        }
    }

    boolean remove(Runnable task) {
        boolean removed = pool.stockQueue().remove(task);
        if (removed) {
            try {
                reportRemoval(task, Removal.REMOVED);
            } catch (StackOverflowError overflow) {
                Faults.latest = overflow;
            }
        }
        return removed;
    }

    void removeCancelled() {
        BlockingQueue<Runnable> queue = pool.stockQueue();
        try {
            for (Iterator<Runnable> tasks = queue.iterator(); tasks.hasNext(); ) {
                Runnable task = tasks.next();
                if (isCancelled(task)) {
                    tasks.remove();
                    reportRemoval(task, Removal.REMOVED);
                }
            }
        } catch (ConcurrentModificationException iteratorFailsFast) {
            for (Object task : queue.toArray()) {
                if (isCancelled(task) && queue.remove(task)) {
                    reportRemoval(task, Removal.REMOVED);
                }
            }
        }
    }

    private static boolean isCancelled(Object task) {
        return task instanceof Future<?> future && future.isCancelled();
    }

    List<Runnable> removeAll() {
        BlockingQueue<Runnable> queue = pool.stockQueue();
        List<Runnable> unrun = new ArrayList<>();
        queue.drainTo(unrun);
        if (!queue.isEmpty()) {
            // A delay queue drains only the tasks that are due.
            for (Runnable task : queue.toArray(new Runnable[0])) {
                if (queue.remove(task)) {
                    unrun.add(task);
                }
            }
        }
        try {
            for (Runnable task : unrun) {
                reportRemoval(task, Removal.DRAINED);
            }
        } catch (StackOverflowError overflow) {
            Faults.latest = overflow;
        }
        return unrun;
    }

    private void reportRemoval(Object task, Removal removal) {
        if (workers.probe != null) {
            Submissions.removed(workers.probe, task, removal);
        }
    }
}
