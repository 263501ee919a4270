package io.pooltrace.pool;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A pool's phase and its count of workers. They share one atomic word, because each guards the other: no worker may be
 * counted in once the pool has ended, and the pool may not end while one is counted.
 *
 * <pre>
 * RUNNING    takes tasks and runs them
 * DRAINING   after shutdown(): takes none, runs those queued
 * STOPPING   after shutdownNow(): takes none, runs none from the queue, interrupts those running
 * ENDING     no worker is left, nor a task that is owed a run; the terminated() hook is running
 * ENDED      the hook has returned
 * </pre>
 *
 * The phase only moves down this list, and may skip DRAINING or STOPPING. The count includes a worker whose thread is
 * still being made, so it can be ahead of the pool size that users see.
 *
 * <p>To change either, take a {@link #snapshot}, decide from it, and pass it back. The change fails if the snapshot is
 * out of date.
 */
final class Lifecycle {
    static final int RUNNING = 0;
    static final int DRAINING = 1;
    static final int STOPPING = 2;
    static final int ENDING = 3;
    static final int ENDED = 4;

    private static final int PHASE_BITS = 3;
    private static final long PHASE_MASK = (1 << PHASE_BITS) - 1;
    private static final long ONE_WORKER = 1 << PHASE_BITS;

    private final AtomicLong word = new AtomicLong(RUNNING);

    static int phaseOf(long snapshot) {
        return (int) (snapshot & PHASE_MASK);
    }

    static int workersOf(long snapshot) {
        return (int) (snapshot >> PHASE_BITS);
    }

    long snapshot() {
        return word.get();
    }

    int phase() {
        return phaseOf(snapshot());
    }

    int workers() {
        return workersOf(snapshot());
    }

    boolean tryCountIn(long snapshot) {
        return word.compareAndSet(snapshot, snapshot + ONE_WORKER);
    }

    boolean tryCountOut(long snapshot) {
        return word.compareAndSet(snapshot, snapshot - ONE_WORKER);
    }

    /** Takes one worker off the count whatever the state, and gives the number left. */
    int countOut() {
        return workersOf(word.addAndGet(-ONE_WORKER));
    }

    boolean tryAdvance(long snapshot, int phase) {
        return word.compareAndSet(snapshot, (snapshot & ~PHASE_MASK) | phase);
    }

    /** Moves to {@code phase}, unless the pool is there or beyond. */
    void advance(int phase) {
        long seen = snapshot();
        while (phaseOf(seen) < phase && !tryAdvance(seen, phase)) {
            seen = snapshot();
        }
    }
}
