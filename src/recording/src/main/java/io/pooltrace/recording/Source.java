package io.pooltrace.recording;

/**
 * One thread acting on one pool. The recorder keeps it for as long as both keep their names, which lets a writer
 * know the pair by identity.
 */
public final class Source {
    private final PoolInfo pool;
    private final String thread;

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
