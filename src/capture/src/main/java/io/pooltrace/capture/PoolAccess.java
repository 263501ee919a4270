package io.pooltrace.capture;

import java.util.concurrent.BlockingQueue;

/**
 * Reads one family of pools without calling anything that an application can override, and without a lock. An
 * implementation holds no pool.
 */
public interface PoolAccess {
    int core(Object pool);

    int max(Object pool);

    long keepAliveNanos(Object pool);

    boolean coreTimesOut(Object pool);

    /** The workers that count against the limits, including any still starting. */
    int workers(Object pool);

    boolean isShutdown(Object pool);

    BlockingQueue<?> queue(Object pool);

    Object handler(Object pool);

    /** Calls {@link PoolProbe#workerFound} for each worker of a pool that was in use before it had a probe. */
    default void findWorkers(Object pool, PoolProbe probe) {}
}
