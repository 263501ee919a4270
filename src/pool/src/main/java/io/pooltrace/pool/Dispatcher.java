package io.pooltrace.pool;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.model.Removal;
import io.pooltrace.capture.probe.PoolProbe;
import io.pooltrace.capture.probe.Rejections;
import io.pooltrace.capture.probe.Removals;
import io.pooltrace.capture.probe.Submission;
import io.pooltrace.capture.probe.Submissions;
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
                Submissions.failed(probe, task);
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
        PoolProbe probe = workers.probe;
        if (lifecycle.phase() != Lifecycle.RUNNING) {
            return false;
        }
        Submission submission = null;
        try {
            submission = probe == null ? null : Submissions.offering(probe, queue, task);
        } catch (StackOverflowError overflow) {
            Faults.latest = overflow;
        }
        boolean taken = queue.offer(task);
        try {
            if (probe != null) {
                Submissions.offered(submission, probe, queue, task, taken);
            }
        } catch (StackOverflowError overflow) {
            Faults.latest = overflow;
        }
        return taken;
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
        Submission submission = null;
        try {
            submission = probe == null ? null : Rejections.rejecting(probe, task, handler);
        } catch (StackOverflowError overflow) {
            Faults.latest = overflow;
        }
        boolean threw = true;
        try {
            Rejections.requireStack(submission);
            handler.rejectedExecution(task, pool);
            threw = false;
        } finally {
            try {
                Rejections.rejected(submission, task, handler, threw);
            } catch (StackOverflowError overflow) {
                Faults.latest = overflow;
            }
        }
    }

    boolean remove(Runnable task) {
        expectRemoval();
        boolean removed = pool.stockQueue().remove(task);
        if (removed) {
            try {
                reportRemoval(task);
            } catch (StackOverflowError overflow) {
                Faults.latest = overflow;
            }
        }
        return removed;
    }

    void removeCancelled() {
        expectRemoval();
        BlockingQueue<Runnable> queue = pool.stockQueue();
        try {
            for (Iterator<Runnable> tasks = queue.iterator(); tasks.hasNext(); ) {
                Runnable task = tasks.next();
                if (isCancelled(task)) {
                    tasks.remove();
                    reportRemoval(task);
                }
            }
        } catch (ConcurrentModificationException iteratorFailsFast) {
            for (Object task : queue.toArray()) {
                if (isCancelled(task) && queue.remove(task)) {
                    reportRemoval(task);
                }
            }
        }
    }

    private static boolean isCancelled(Object task) {
        return task instanceof Future<?> future && future.isCancelled();
    }

    List<Runnable> removeAll() {
        PoolProbe probe = workers.probe;
        List<Runnable> unrun = null;
        if (probe != null) {
            Removals.draining(probe);
        }
        try {
            unrun = drainQueue();
            return unrun;
        } finally {
            try {
                if (probe != null) {
                    Removals.drained(probe, unrun);
                }
            } catch (StackOverflowError overflow) {
                Faults.latest = overflow;
            }
        }
    }

    private List<Runnable> drainQueue() {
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
        return unrun;
    }

    private void expectRemoval() {
        if (workers.probe != null) {
            Removals.removing();
        }
    }

    private void reportRemoval(Object task) {
        if (workers.probe != null) {
            Removals.removed(workers.probe, task, Removal.REMOVED);
        }
    }
}
