package io.pooltrace.recording;

import org.jspecify.annotations.Nullable;

/**
 * One thread acting on one pool. The recorder keeps it for as long as both keep their names, which lets a writer
 * refer to the pair without looking it up.
 */
public final class Source {
    private final PoolInfo pool;
    private final String thread;

    /** Belongs to the writer. */
    public @Nullable Object writerState;

    public Source(PoolInfo pool, String thread) {
        this.pool = pool;
        this.thread = thread;
    }

    public PoolInfo pool() {
        return pool;
    }

    public String thread() {
        return thread;
    }
}
