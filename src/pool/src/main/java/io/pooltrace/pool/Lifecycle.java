package io.pooltrace.pool;

import io.pooltrace.capture.adapter.ThreadPoolAdapter;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A pool's phase and its count of workers, kept in the superclass's {@code ctl} in the JDK's encoding: the phase in the
 * top three bits, and the count below. They share one atomic word, because each guards the other: no worker may be
 * counted in once the pool has ended, and the pool may not end while one is counted.
 *
 * <pre>
 * RUNNING     takes tasks and runs them
 * SHUTDOWN    after shutdown(): takes none, runs those queued
 * STOP        after shutdownNow(): takes none, runs none from the queue, interrupts those running
 * TIDYING     no worker is left, nor a task that is owed a run; the terminated() hook is running
 * TERMINATED  the hook has returned
 * </pre>
 *
 * The phase only moves down this list, and may skip SHUTDOWN or STOP. The count includes a worker whose thread is
 * still being made, so it can be ahead of the pool size that users see.
 *
 * <p>To change either, take a {@link #snapshot}, decide from it, and pass it back. The change fails if the snapshot is
 * out of date.
 */
final class Lifecycle {
    static final int RUNNING = -1;
    static final int SHUTDOWN = 0;
    static final int STOP = 1;
    static final int TIDYING = 2;
    static final int TERMINATED = 3;

    private static final int PHASE_SHIFT = 29;

    private final AtomicInteger word;

    /** Takes the word of a pool that was constructed just now. */
    Lifecycle(AtomicInteger word) {
        if (word.get() != RUNNING << PHASE_SHIFT) {
            throw new IllegalStateException("this JDK encodes a pool's state in an unknown way");
        }
        this.word = word;
    }

    static int phaseOf(int snapshot) {
        return snapshot >> PHASE_SHIFT;
    }

    static int workersOf(int snapshot) {
        return ThreadPoolAdapter.workersIn(snapshot);
    }

    int snapshot() {
        return word.get();
    }

    int phase() {
        return phaseOf(snapshot());
    }

    int workers() {
        return workersOf(snapshot());
    }

    boolean tryCountIn(int snapshot) {
        return word.compareAndSet(snapshot, snapshot + 1);
    }

    boolean tryCountOut(int snapshot) {
        return word.compareAndSet(snapshot, snapshot - 1);
    }

    /** Takes one worker off the count whatever the state, and gives the number left. */
    int countOut() {
        return workersOf(word.decrementAndGet());
    }

    boolean tryAdvance(int snapshot, int phase) {
        return word.compareAndSet(snapshot, (phase << PHASE_SHIFT) | workersOf(snapshot));
    }

    /** Moves to {@code phase}, unless the pool is there or beyond. */
    void advance(int phase) {
        int seen = snapshot();
        while (phaseOf(seen) < phase && !tryAdvance(seen, phase)) {
            seen = snapshot();
        }
    }
}
