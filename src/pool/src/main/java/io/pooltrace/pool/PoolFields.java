package io.pooltrace.pool;

import io.pooltrace.capture.base.JdkAccess;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The private fields of {@code ThreadPoolExecutor} and its {@code Worker}, in which our pool keeps its state. So the
 * inherited methods are right, and so is any code that reads those fields.
 *
 * <p>A <em>stock worker</em> is an instance of that {@code Worker} class. It is a lock that is not reentrant, whose
 * state is -1 until its thread begins, then 0 while idle and 1 while held.
 */
final class PoolFields {
    private static final int NOT_BEGUN = -1;
    private static final int IDLE = 0;
    private static final int HELD = 1;

    private static final JdkAccess JDK = JdkAccess.get();
    private static final Class<?> WORKER = workerClass();

    private static final long CTL = JDK.offset(ThreadPoolExecutor.class, "ctl");
    private static final long MAIN_LOCK = JDK.offset(ThreadPoolExecutor.class, "mainLock");
    private static final long TERMINATION = JDK.offset(ThreadPoolExecutor.class, "termination");
    private static final long WORKERS = JDK.offset(ThreadPoolExecutor.class, "workers");
    private static final long LARGEST_SIZE = JDK.offset(ThreadPoolExecutor.class, "largestPoolSize");
    private static final long COMPLETED = JDK.offset(ThreadPoolExecutor.class, "completedTaskCount");
    private static final long CORE_SIZE = JDK.offset(ThreadPoolExecutor.class, "corePoolSize");
    private static final long KEEP_ALIVE = JDK.offset(ThreadPoolExecutor.class, "keepAliveTime");
    private static final long WORKER_POOL = JDK.offset(WORKER, "this$0");
    private static final long WORKER_THREAD = JDK.offset(WORKER, "thread");
    private static final long WORKER_FIRST_TASK = JDK.offset(WORKER, "firstTask");
    private static final long WORKER_COMPLETED = JDK.offset(WORKER, "completedTasks");
    private static final long WORKER_STATE = JDK.offset(AbstractQueuedSynchronizer.class, "state");

    /** Nothing else here may be used unless this is true. */
    static final boolean ALL_PRESENT = AbstractQueuedSynchronizer.class.isAssignableFrom(WORKER)
            && present(CTL, MAIN_LOCK, TERMINATION, WORKERS, LARGEST_SIZE, COMPLETED, CORE_SIZE, KEEP_ALIVE)
            && present(WORKER_POOL, WORKER_THREAD, WORKER_FIRST_TASK, WORKER_COMPLETED, WORKER_STATE);

    private PoolFields() {}

    private static Class<?> workerClass() {
        try {
            return Class.forName("java.util.concurrent.ThreadPoolExecutor$Worker");
        } catch (ClassNotFoundException absent) {
            // It has none of the fields.
            return Object.class;
        }
    }

    private static boolean present(long... offsets) {
        for (long offset : offsets) {
            if (offset == JdkAccess.ABSENT) {
                return false;
            }
        }
        return true;
    }

    private static Object read(Object holder, long offset) {
        return Objects.requireNonNull(JDK.reference(holder, offset));
    }

    // The pool

    static AtomicInteger ctl(ThreadPoolExecutor pool) {
        return (AtomicInteger) read(pool, CTL);
    }

    static ReentrantLock mainLock(ThreadPoolExecutor pool) {
        return (ReentrantLock) read(pool, MAIN_LOCK);
    }

    static Condition termination(ThreadPoolExecutor pool) {
        return (Condition) read(pool, TERMINATION);
    }

    @SuppressWarnings("unchecked")
    static Set<AbstractQueuedSynchronizer> workers(ThreadPoolExecutor pool) {
        return (Set<AbstractQueuedSynchronizer>) read(pool, WORKERS);
    }

    /** The getter would initialise {@code java.time} for its unit. The caller has just read the run state, which orders this. */
    static long keepAliveNanos(ThreadPoolExecutor pool) {
        return JDK.longAt(pool, KEEP_ALIVE);
    }

    static void setCoreSize(ThreadPoolExecutor pool, int size) {
        JDK.putVolatileInt(pool, CORE_SIZE, size);
    }

    /** The caller holds the main lock, as for the next. */
    static void raiseLargestSize(ThreadPoolExecutor pool, int size) {
        if (size > JDK.intAt(pool, LARGEST_SIZE)) {
            JDK.putVolatileInt(pool, LARGEST_SIZE, size);
        }
    }

    static void addCompleted(ThreadPoolExecutor pool, long tasks) {
        JDK.putLong(pool, COMPLETED, JDK.longAt(pool, COMPLETED) + tasks);
    }

    /** A stock pool whose constructor has not run, so its maximum size is 0. */
    static ThreadPoolExecutor blankPool() {
        return (ThreadPoolExecutor) JDK.allocate(ThreadPoolExecutor.class);
    }

    // A stock worker

    /** Its constructor is skipped, since that would ask the factory for a thread to run the JDK's loop. */
    static AbstractQueuedSynchronizer newWorker(ThreadPoolExecutor pool, @Nullable Runnable firstTask) {
        AbstractQueuedSynchronizer worker = (AbstractQueuedSynchronizer) JDK.allocate(WORKER);
        JDK.putReference(worker, WORKER_POOL, pool);
        JDK.putReference(worker, WORKER_FIRST_TASK, firstTask);
        JDK.putVolatileInt(worker, WORKER_STATE, NOT_BEGUN);
        return worker;
    }

    static Thread thread(AbstractQueuedSynchronizer worker) {
        return (Thread) read(worker, WORKER_THREAD);
    }

    static void setThread(AbstractQueuedSynchronizer worker, Thread thread) {
        JDK.putReference(worker, WORKER_THREAD, thread);
    }

    static void clearFirstTask(AbstractQueuedSynchronizer worker) {
        JDK.putReference(worker, WORKER_FIRST_TASK, null);
    }

    /** Only for the worker's own thread, or before it starts. So is the next. */
    static long completed(AbstractQueuedSynchronizer worker) {
        return JDK.longAt(worker, WORKER_COMPLETED);
    }

    static void countCompleted(AbstractQueuedSynchronizer worker) {
        JDK.publishLong(worker, WORKER_COMPLETED, completed(worker) + 1);
    }

    static boolean hasBegun(AbstractQueuedSynchronizer worker) {
        return JDK.volatileIntAt(worker, WORKER_STATE) != NOT_BEGUN;
    }

    /** The lock's own public way to try, with a time limit, would fail for an interrupted caller. */
    static boolean tryLock(AbstractQueuedSynchronizer worker) {
        return JDK.compareAndSetInt(worker, WORKER_STATE, IDLE, HELD);
    }
}
