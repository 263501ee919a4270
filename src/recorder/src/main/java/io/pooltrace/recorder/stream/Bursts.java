package io.pooltrace.recorder.stream;

import io.pooltrace.capture.LaneCursor;
import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.recording.Burst;
import io.pooltrace.recording.Counter;

/** Reads a {@link Burst} of submissions in one step, so that what its tasks share is worked out once. */
final class Bursts {
    private final Output output;
    private final Timeline timeline;
    private final Kinds kinds;
    private final Admissions admissions;
    private final Burst burst = new Burst();
    private final Backoff backoff = new Backoff();
    private final int[] hashes = new int[Burst.MOST];
    private final Queued task = new Queued();

    /** Events that have left their lane and not yet reached the output. */
    private int inHand;

    Bursts(Output output, Timeline timeline, Kinds kinds, Admissions admissions) {
        this.output = output;
        this.timeline = timeline;
        this.kinds = kinds;
        this.admissions = admissions;
    }

    /** Whether the submission that has come up begins one. */
    boolean startsAt(LaneCursor cursor, long untilNanos) {
        return backoff.allowsTry() && cursor.startsBurst(untilNanos);
    }

    /** Call when it does. This leaves the cursor on the last decision. */
    @NotInlined
    void read(LaneCursor cursor, ThreadState.Acting acting, long untilNanos) {
        backoff.paidOff();
        PoolState pool = acting.pool;
        ThreadState thread = acting.thread;
        int kind = kinds.of(cursor.type, null);
        burst.source = acting.source();
        burst.parent = thread.parent();
        burst.kind = kinds.get(kind);
        burst.trace = cursor.trace;
        int size = cursor.takeBurst(untilNanos, burst.times, hashes, burst.depths);
        inHand = size;
        burst.size = size;
        burst.firstTask = admissions.admit(pool, kind, size);
        task.set(burst.firstTask, 0, kind, thread.parentSlot(), cursor.trace);
        pool.queue.addAll(hashes, burst.times, size, task);
        settleDepths(pool, size);
        timeline.next(burst.times, size);

        pool.queueMoved(cursor.nanos);
        pool.offers.saw(acting, cursor.nanos, cursor.nanos, timeline.reachedNanos(), cursor.payload);
        pool.window().count(Counter.ENQUEUED, size);
        thread.decided(burst.firstTask + size - 1, hashes[size - 1], false);
        inHand = 0;
        output.enqueued(burst);
    }

    @NotInlined
    private void settleDepths(PoolState pool, int size) {
        for (int i = 0; i < size; i++) {
            burst.depths[i] = pool.enqueuedAt(burst.depths[i], size - 1 - i);
        }
    }

    /** After a failure: how many events it cost here. */
    int abandon() {
        int lost = inHand;
        inHand = 0;
        return lost;
    }
}
