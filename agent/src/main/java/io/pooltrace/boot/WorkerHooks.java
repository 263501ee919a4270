package io.pooltrace.boot;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.Submissions;
import io.pooltrace.capture.WorkerProbe;
import io.pooltrace.capture.model.ExitReason;
import org.jspecify.annotations.Nullable;

/**
 * A stock pool's workers. After an attach, a worker stays in the old code of {@code runWorker} for life, and of {@code
 * getTask} until its next task. So tasks start and end in {@code getTask}, and {@link #workerExiting} reports whatever
 * the other hooks had no chance to.
 */
public final class WorkerHooks {
    private static final String TOMCAT_RENEWAL = "org.apache.tomcat.util.threads.StopPooledThreadException";

    /** The worker that this thread is starting. An overridden {@code Thread.start} may start another inside. */
    private static final ThreadLocal<@Nullable Launch> LAUNCHING = new ThreadLocal<>();

    /** Set from an early report of a worker's exit until {@link #workerExiting}. */
    private static final ThreadLocal<@Nullable Boolean> EXIT_REPORTED = new ThreadLocal<>();

    private record Launch(WorkerProbe worker, @Nullable Launch outer) {}

    /** Stands for the exception that ended a worker older than the advice. */
    private static final class UnknownException extends Exception {
        private static final long serialVersionUID = 1;

        UnknownException() {
            super(null, null, false, false);
        }
    }

    private WorkerHooks() {}

    @Hook
    public static void threadMade(@Nullable Object thread, Object pool) {
        if (thread == null && InPlace.probe(pool) != null) {
            Submissions.threadRefused();
        }
    }

    @Hook
    public static void launching(Object thread, Object pool, @Nullable Object firstTask, boolean belowCore) {
        PoolProbe probe = InPlace.probe(pool);
        if (probe == null) {
            return;
        }
        StockPool stock = (StockPool) probe.access;
        stock.workerAdded();
        WorkerProbe worker =
                probe.workerLaunching((Thread) thread, (Runnable) firstTask, belowCore, stock.workers(pool));
        if (worker != null) {
            LAUNCHING.set(new Launch(worker, LAUNCHING.get()));
        }
    }

    @Hook
    public static void workerAdded(boolean started, Object pool, @Nullable Object firstTask, boolean belowCore) {
        if (started) {
            endLaunch(pool, true);
        }
    }

    @Hook
    public static void addWorkerThrew(Object thrown, Object pool, @Nullable Object firstTask, boolean belowCore) {
        endLaunch(pool, false);
    }

    private static void endLaunch(Object pool, boolean started) {
        Launch launch = InPlace.probe(pool) == null ? null : LAUNCHING.get();
        if (launch != null && launch.worker.pool.refersTo(pool)) {
            LAUNCHING.set(launch.outer);
            launch.worker.launched(started);
        }
    }

    @Hook
    public static void takingTask(Object pool) {
        WorkerProbe worker = worker(pool);
        if (worker != null) {
            worker.waiting();
        }
    }

    @Hook
    public static void taskTaken(@Nullable Object task, Object pool) {
        PoolProbe probe = task == null ? null : InPlace.probe(pool);
        if (task == null || probe == null) {
            return;
        }
        WorkerProbe worker = WorkerProbe.current();
        if (worker == null || worker.pool != probe) {
            worker = probe.workerAboutToRun(Thread.currentThread());
        }
        if (worker != null) {
            worker.taskStarting((Runnable) task);
        }
    }

    /** Starts the one task that a worker took in the old code of {@code getTask}. Only an attach installs this hook. */
    @Hook
    public static void beforeTask(Object pool, @Nullable Object thread, @Nullable Object task) {
        PoolProbe probe = task == null ? null : InPlace.probe(pool);
        WorkerProbe worker = probe == null ? null : WorkerProbe.current();
        if (probe != null && worker == null) {
            // Not workerOn: an application may call beforeExecute itself, on a thread that is no worker.
            worker = probe.knownWorkerOn(Thread.currentThread());
        }
        if (task != null && worker != null && worker.pool == probe && !worker.isRunning()) {
            worker.taskStarting((Runnable) task);
        }
    }

    /** Called by each {@code finally} of {@code runWorker} that an exception passes. */
    @Hook
    public static void workerThrew(Object thrown, Object pool) {
        WorkerProbe worker = InPlace.probe(pool) == null ? null : WorkerProbe.current();
        if (worker == null) {
            return;
        }
        if (thrown.getClass().getName().equals(TOMCAT_RENEWAL)) {
            EXIT_REPORTED.set(true);
            worker.exited(ExitReason.RENEWED, worker.pool.access.workers(pool) - 1);
        } else {
            worker.taskThrew((Throwable) thrown);
        }
    }

    /** Called while the worker still counts, so the pool cannot be reported as terminated first. */
    @Hook
    public static void leavingAtShutdown(Object pool) {
        WorkerProbe worker = worker(pool);
        if (worker != null) {
            EXIT_REPORTED.set(true);
            worker.exited(ExitReason.SHUTDOWN, ((StockPool) worker.pool.access).leftAfterCaller(pool));
        }
    }

    /** The worker tried to take itself off the count in {@code controlWord}. */
    @Hook
    public static void retiring(int controlWord, boolean retired, Object pool) {
        WorkerProbe worker = retired ? worker(pool) : null;
        if (worker != null) {
            EXIT_REPORTED.set(true);
            retire(worker, pool, StockPool.workersIn(controlWord));
        }
    }

    private static void retire(WorkerProbe worker, Object pool, int workersBefore) {
        boolean aboveMax = workersBefore > worker.pool.access.max(pool);
        worker.exited(aboveMax ? ExitReason.RESIZE : ExitReason.IDLE, workersBefore - 1);
    }

    /** A worker that ends {@code abruptly} still counts; any other does not. */
    @Hook
    public static void workerExiting(Object pool, Object stockWorker, boolean abruptly) {
        if (InPlace.probe(pool) == null) {
            return;
        }
        WorkerProbe worker = takeExitReported() ? null : worker(pool);
        if (worker == null) {
            return;
        }
        int workers = worker.pool.access.workers(pool);
        if (abruptly) {
            if (worker.isRunning()) {
                worker.taskThrew(new UnknownException());
            }
            worker.exited(ExitReason.EXCEPTION, workers - 1);
        } else if (worker.pool.access.isShutdown(pool)) {
            worker.exited(ExitReason.SHUTDOWN, workers);
        } else {
            retire(worker, pool, workers + 1);
        }
    }

    private static boolean takeExitReported() {
        try {
            boolean reported = EXIT_REPORTED.get() != null;
            EXIT_REPORTED.remove();
            return reported;
        } catch (OutOfMemoryError neverSet) {
            // Only a thread local that has no value takes memory to read.
            return false;
        }
    }

    private static @Nullable WorkerProbe worker(Object pool) {
        PoolProbe probe = InPlace.probe(pool);
        if (probe == null) {
            return null;
        }
        WorkerProbe worker = WorkerProbe.current();
        return worker != null && worker.pool == probe ? worker : probe.workerOn(Thread.currentThread());
    }
}
