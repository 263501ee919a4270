package com.shop.bench;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One task. Each submission gets a new object, as in real programs. */
public final class Job implements Runnable, Comparable<Job> {
    static final LongAdder DONE = new LongAdder();

    /** The {@code steps} of a job that sleeps instead of computing. */
    static final int SLEEP = -1;

    private final int rank;
    private final int steps;
    private final @Nullable Semaphore batchesAhead;

    /** @param batchesAhead released at the end, by the last job of a batch */
    Job(int rank, int steps, @Nullable Semaphore batchesAhead) {
        this.rank = rank;
        this.steps = steps;
        this.batchesAhead = batchesAhead;
    }

    /** A fixed amount of work. Spinning on the clock instead would shrink whenever the thread lost its core. */
    public static void compute(int steps) {
        long state = steps | 1;
        for (int i = 0; i < steps; i++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
        }
        if (state == 0) {
            throw new AssertionError("Never so, but the compiler cannot know that and has to keep the loop");
        }
    }

    @Override
    public void run() {
        if (steps == SLEEP) {
            LockSupport.parkNanos(1_000_000);
        } else {
            compute(steps);
        }
        DONE.increment();
        if (batchesAhead != null) {
            batchesAhead.release();
        }
    }

    @Override
    public int compareTo(Job other) {
        return Integer.compare(rank, other.rank);
    }
}
