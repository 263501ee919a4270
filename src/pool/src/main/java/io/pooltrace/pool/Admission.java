package io.pooltrace.pool;

import org.jspecify.annotations.Nullable;

/**
 * Where a new task goes: to a new core worker, else into the queue, else to a new non-core worker, else to the
 * rejection handler. The real pool and the simulated one of {@code what-if} both extend this class.
 *
 * <p>Two consequences surprise people. Below the core size a thread is started even if others are idle. Above it the
 * pool grows only when the queue refuses a task, so behind an unbounded queue the maximum means nothing.
 *
 * @param <T> a task
 */
public abstract class Admission<T> {
    protected Admission() {}

    /** Decides one task's fate. It allocates nothing and keeps no state. */
    public final void admit(T task) {
        if (workers() < coreSize() && startWorker(task, true)) {
            return;
        }
        if (enqueue(task)) {
            if (takeBack(task)) {
                reject(task);
            } else if (workers() == 0) {
                // The core size is zero, or the last worker left just now. Someone has to serve the queue.
                startWorker(null, false);
            }
            return;
        }
        if (workers() >= maxSize() || !startWorker(task, false)) {
            reject(task);
        }
    }

    /** The workers that count against the limits, busy or idle. */
    protected abstract int workers();

    protected abstract int coreSize();

    protected abstract int maxSize();

    /**
     * Starts a worker, and says whether it did. A real pool can fail to: it is shut down, another thread took the last
     * place, or the factory gave no thread.
     *
     * @param firstTask what it runs before it turns to the queue, thus overtaking every task there
     * @param belowCore whether the limit to stay within is the core size, not the maximum
     */
    protected abstract boolean startWorker(@Nullable T firstTask, boolean belowCore);

    /** Offers the task to the queue, once and without waiting, and says whether the queue took it. */
    protected abstract boolean enqueue(T task);

    /** Withdraws the task just queued if the pool was shut down meanwhile, and says whether it did. */
    protected boolean takeBack(T task) {
        return false;
    }

    protected abstract void reject(T task);
}
