package io.pooltrace.pool;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.Submissions;
import io.pooltrace.capture.WorkerProbe;
import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.model.ExitReason;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A pool's workers: how they join, how they leave, and how the last one out ends the pool.
 *
 * <p>A worker joins in three steps. It is <em>counted</em>, by an atomic update that enforces the size limit. Its
 * thread is <em>made</em>, with no lock held, since the factory is the user's code. Then it is <em>added</em> under
 * the lock and started. A shutdown takes the same lock, so it either finds the worker added or is seen by it.
 *
 * <p>A worker leaves in one step under the lock, which includes its report. So the pool's end, also under the lock, is
 * reported after every exit.
 */
final class Workers {
    /** The JDK's pool keeps its count in 29 bits, and reads a limit modulo that. */
    private static final int LIMIT_MASK = (1 << 29) - 1;

    private static final int FIRST_JAVA_WITHOUT_SECURITY_MANAGER = 24;

    final Lifecycle lifecycle = new Lifecycle();

    /** Reentrant, so that the {@code terminated} hook can ask for statistics. Never taken for an ordinary task. */
    final ReentrantLock lock = new SureLock();

    final WorkerStatistics statistics = new WorkerStatistics(lock);

    /** Written by the pool's setter. The other settings stay in the superclass; {@link TracedPool} says why. */
    volatile int coreSize;

    /** Set while the pool is constructed, and published with it. Null if the pool is not traced. */
    @Nullable
    PoolProbe probe;

    private final TracedPool pool;
    private final Condition ended = lock.newCondition();

    Workers(TracedPool pool, int coreSize) {
        this.pool = pool;
        this.coreSize = coreSize;
    }

    /** Whether a worker could still be given a task from the queue. */
    boolean hasWorkAhead(long seen) {
        int phase = Lifecycle.phaseOf(seen);
        return phase == Lifecycle.RUNNING
                || (phase == Lifecycle.DRAINING && !pool.stockQueue().isEmpty());
    }

    // Joining

    /** As {@link Admission#startWorker}. An exception from the factory or the thread's start reaches the caller. */
    boolean start(@Nullable Runnable firstTask, boolean belowCore) {
        int workers = countIn(firstTask != null, belowCore);
        if (workers == 0) {
            return false;
        }
        Worker worker = null;
        boolean started = false;
        try {
            worker = new Worker(pool, this, firstTask);
            Thread thread = pool.getThreadFactory().newThread(worker);
            if (thread == null) {
                reportRefusal();
            } else if (add(worker, thread, firstTask != null)) {
                startThread(thread, firstTask, belowCore, workers);
                started = true;
            }
        } finally {
            if (!started) {
                undoStart(worker);
            }
        }
        return started;
    }

    /** After the core size grew: a worker for each queued task, up to {@code most}, while tasks remain. */
    void startForQueuedTasks(int most) {
        int wanted = Math.min(most, pool.stockQueue().size());
        for (int started = 0; started < wanted; started++) {
            if (!start(null, true) || pool.stockQueue().isEmpty()) {
                return;
            }
        }
    }

    /** Gives the count with the new worker in it, or 0 if there is no place for one. */
    private int countIn(boolean bringsTask, boolean belowCore) {
        while (true) {
            long seen = lifecycle.snapshot();
            boolean allowed = bringsTask ? Lifecycle.phaseOf(seen) == Lifecycle.RUNNING : hasWorkAhead(seen);
            int limit = (belowCore ? coreSize : pool.stockMax()) & LIMIT_MASK;
            if (!allowed || Lifecycle.workersOf(seen) >= limit) {
                return 0;
            }
            if (lifecycle.tryCountIn(seen)) {
                return Lifecycle.workersOf(seen) + 1;
            }
        }
    }

    private boolean add(Worker worker, Thread thread, boolean bringsTask) {
        lock.lock();
        try {
            if (lifecycle.phase() > (bringsTask ? Lifecycle.RUNNING : Lifecycle.DRAINING)) {
                return false;
            }
            if (thread.getState() != Thread.State.NEW) {
                throw new IllegalThreadStateException();
            }
            worker.thread = thread;
            statistics.add(worker);
            return true;
        } finally {
            lock.unlock();
        }
    }

    private void startThread(Thread thread, @Nullable Runnable firstTask, boolean belowCore, int workers) {
        WorkerProbe launching = null;
        try {
            launching = probe == null ? null : probe.workerLaunching(thread, firstTask, belowCore, workers);
        } catch (StackOverflowError overflow) {
            Faults.latest = overflow;
        }
        boolean started = false;
        try {
            Substitution.host.startWorker(pool, thread);
            started = true;
        } finally {
            try {
                if (launching != null) {
                    launching.launched(started);
                }
            } catch (StackOverflowError overflow) {
                Faults.latest = overflow;
            }
        }
    }

    private void reportRefusal() {
        try {
            if (probe != null) {
                Submissions.threadRefused();
            }
        } catch (StackOverflowError overflow) {
            Faults.latest = overflow;
        }
    }

    private void undoStart(@Nullable Worker worker) {
        lock.lock();
        try {
            if (worker != null) {
                statistics.remove(worker);
            }
            lifecycle.countOut();
            endIfDone();
        } finally {
            lock.unlock();
        }
    }

    // Leaving

    /**
     * Lets a worker go, unless the count has changed since it decided to. Otherwise several idle workers could each
     * see one worker too many, and all leave.
     */
    boolean tryRemove(Worker worker, long seen, ExitReason reason) {
        lock.lock();
        try {
            if (reason == ExitReason.SHUTDOWN) {
                remove(worker, reason, lifecycle.countOut());
            } else if (lifecycle.tryCountOut(seen)) {
                remove(worker, reason, Lifecycle.workersOf(seen) - 1);
            } else {
                return false;
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    void removeAfterException(Worker worker) {
        lock.lock();
        try {
            remove(worker, ExitReason.EXCEPTION, lifecycle.countOut());
        } finally {
            lock.unlock();
        }
    }

    private void remove(Worker worker, ExitReason reason, int workersLeft) {
        statistics.remove(worker);
        if (worker.probe != null) {
            worker.probe.exited(reason, workersLeft);
        }
    }

    /** A worker's last act: it ends the pool, or starts its own replacement, or neither. */
    void afterExit(boolean byException) {
        endIfDone();
        if (lifecycle.phase() < Lifecycle.STOPPING && (byException || hasTooFew())) {
            start(null, false);
        }
    }

    /**
     * A task can be queued just as the last worker leaves. The submitter queues and then reads the count; the worker
     * lowers the count and then, here, reads the queue. At least one of them sees the other.
     */
    private boolean hasTooFew() {
        int needed = pool.stockCoreTimesOut() ? 0 : coreSize;
        if (needed == 0 && !pool.stockQueue().isEmpty()) {
            needed = 1;
        }
        return lifecycle.workers() < needed;
    }

    /** Makes every idle worker read the settings and the phase again. */
    void wakeIdleWorkers() {
        lock.lock();
        try {
            for (Worker worker : statistics.all) {
                worker.wakeIfIdle();
            }
        } finally {
            lock.unlock();
        }
    }

    // Ending

    /** Moves to DRAINING or, if {@code now}, to STOPPING. The caller follows it with {@link #endIfDone}. */
    void shutDown(boolean now) {
        lock.lock();
        try {
            checkMayShutDown();
            lifecycle.advance(now ? Lifecycle.STOPPING : Lifecycle.DRAINING);
            try {
                if (probe != null) {
                    probe.shutDown(now);
                }
            } catch (StackOverflowError overflow) {
                Faults.latest = overflow;
            }
            for (Worker worker : statistics.all) {
                if (now) {
                    worker.interrupt();
                } else {
                    worker.wakeIfIdle();
                }
            }
        } finally {
            lock.unlock();
        }
    }

    static boolean securityManagersAreGone() {
        return Runtime.version().feature() >= FIRST_JAVA_WITHOUT_SECURITY_MANAGER;
    }

    @SuppressWarnings("removal")
    private void checkMayShutDown() {
        SecurityManager security = securityManagersAreGone() ? null : System.getSecurityManager();
        if (security != null) {
            security.checkPermission(new RuntimePermission("modifyThread"));
            for (Worker worker : statistics.all) {
                security.checkAccess(worker.thread);
            }
        }
    }

    /**
     * Call after anything that may have removed a shut-down pool's last task or worker. Workers can still be blocked on
     * the empty queue then. One is woken, and calls this as it leaves, which wakes the next.
     */
    void endIfDone() {
        while (true) {
            long seen = lifecycle.snapshot();
            if (Lifecycle.phaseOf(seen) >= Lifecycle.ENDING || hasWorkAhead(seen)) {
                return;
            }
            lock.lock();
            try {
                if (Lifecycle.workersOf(seen) != 0) {
                    if (!statistics.all.isEmpty()) {
                        statistics.all.iterator().next().wakeIfIdle();
                    }
                    return;
                }
                if (lifecycle.tryAdvance(seen, Lifecycle.ENDING)) {
                    end();
                    return;
                }
            } finally {
                lock.unlock();
            }
        }
    }

    private void end() {
        try {
            pool.runTerminatedHook();
        } finally {
            try {
                if (probe != null) {
                    probe.terminated();
                }
            } catch (StackOverflowError overflow) {
                Faults.latest = overflow;
            }
            lifecycle.advance(Lifecycle.ENDED);
            ended.signalAll();
            Substitution.host.release(pool);
        }
    }

    boolean awaitEnd(long timeoutNanos) throws InterruptedException {
        lock.lock();
        try {
            long leftNanos = timeoutNanos;
            while (lifecycle.phase() != Lifecycle.ENDED && leftNanos > 0) {
                leftNanos = ended.awaitNanos(leftNanos);
            }
            return lifecycle.phase() == Lifecycle.ENDED;
        } finally {
            lock.unlock();
        }
    }
}
