package io.pooltrace.capture.probe;

import io.pooltrace.capture.model.ExecutorKind;
import io.pooltrace.capture.model.PoolSettings;
import io.pooltrace.capture.stamp.TaskFields;
import org.jspecify.annotations.Nullable;

/**
 * How to read and resize one kind of executor. Reading takes no lock and calls nothing that an application can override.
 * An adapter holds no executor.
 */
public interface ExecutorAdapter {
    ExecutorKind kind(Object pool);

    PoolSettings settings(Object pool);

    int core(Object pool);

    int max(Object pool);

    /** The workers that count against the limits, including any still starting. */
    int workers(Object pool);

    boolean isShutdown(Object pool);

    Object queue(Object pool);

    /** The fields in which its own class of task can carry a stamp, if it has such a class. */
    default @Nullable TaskFields taskFields() {
        return null;
    }

    /** Calls {@link PoolProbe#workerFound} for each worker of a pool that was in use before it had a probe. */
    void findWorkers(Object pool, PoolProbe probe);

    /** Through the pool's own setters, which may be the application's and may throw. */
    void resize(Object pool, int core, int max, long keepAliveNanos) throws ReflectiveOperationException;
}
