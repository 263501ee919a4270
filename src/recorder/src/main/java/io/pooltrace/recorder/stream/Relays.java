package io.pooltrace.recorder.stream;

import io.pooltrace.capture.LaneCursor;
import io.pooltrace.capture.Word;
import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.recording.Relay;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the records of busy workers into a {@link Relay}, so that what they share is worked out once. It takes only
 * those about which there is nothing else to say, and leaves the rest to {@link Runs}.
 */
final class Relays {
    /** Looking further along the queue is mostly in vain, since an audit comes first. */
    private static final int LOOK_AHEAD = 24;

    /** Fewer legs are cheaper one by one. */
    private static final int WORTHWHILE = 6;

    private final Output output;
    private final Timeline timeline;
    private final Kinds kinds;
    private final Relay relay = new Relay();
    private final Backoff backoff = new Backoff();
    private final @Nullable WorkerState[] members = new WorkerState[Relay.MOST];

    // For each leg, the task that is next in the queue.
    private final int[] hashes = new int[Relay.MOST];
    private final long[] submitted = new long[Relay.MOST];

    /** Counts relays, so that a worker can be marked as being in this one. */
    private long number = 1;

    private @Nullable PoolState pool;
    private int kind;

    Relays(Output output, Timeline timeline, Kinds kinds) {
        this.output = output;
        this.timeline = timeline;
        this.kinds = kinds;
    }

    /** Whether to offer it the finish and start that has come up. */
    boolean wantsLeg() {
        return relay.size > 0 || backoff.allowsTry();
    }

    /**
     * Call when the top lane, which is {@code acting}'s, stands on a finish and start. Reads legs for as long as they
     * come, and says whether that was one.
     */
    @NotInlined
    boolean read(LaneMerge lanes, ThreadState.Acting acting, long untilNanos) {
        if (relay.size == Relay.MOST) {
            end();
        }
        if (acting.relay != number && !join(acting)) {
            return false;
        }
        int from = relay.size;
        int most = Math.min(Relay.MOST, from + Math.min(LOOK_AHEAD, from + 2));
        int expected = acting.pool.queue.peekPlain(kind, hashes, relay.started, submitted, from, most);
        int to = takeFromLanes(lanes, untilNanos, from, expected);
        if (to == from) {
            return false;
        }
        long lastNanos = relay.times[to - 1];
        moveWorkersOn(from, to);
        relay.size = to;
        acting.pool.tasksLeft(to - from, lastNanos);
        acting.pool.queue.takePeeked(to - from, lastNanos / 1000);
        if (to >= WORTHWHILE) {
            backoff.paidOff();
        }
        return true;
    }

    /** Only a record that ends the relay can change what is checked here. */
    @NotInlined
    private boolean join(ThreadState.Acting acting) {
        WorkerState worker = acting.thread.worker;
        if (worker == null || relay.workerCount == Relay.MOST) {
            return false;
        }
        if (pool == null) {
            pool = acting.pool;
            kind = worker.task.kind;
        }
        boolean fits = worker.pool == pool
                && acting.pool == pool
                && worker.running
                && worker.busy
                && worker.task.kind == kind
                && worker.task.trace == null
                && worker.pool.rejectionsWhileBusy == 0;
        if (fits) {
            relay.workers[relay.workerCount] = acting.source();
            members[relay.workerCount] = worker;
            acting.relay = number;
            acting.placeInRelay = relay.workerCount++;
        }
        return fits;
    }

    /** Takes records while members start the expected tasks. It leaves their times in nanoseconds. */
    @NotInlined
    private int takeFromLanes(LaneMerge lanes, long untilNanos, int from, int to) {
        for (int leg = from; leg < to; leg++) {
            if (lanes.earliest() > untilNanos) {
                return leg;
            }
            LaneCursor cursor = lanes.top();
            if (cursor.kind != Word.FINISH_AND_START
                    || cursor.payload != hashes[leg]
                    || !(cursor.contextMemo instanceof ThreadState.Acting acting)
                    || acting.relay != number) {
                return leg;
            }
            relay.worker[leg] = acting.placeInRelay;
            relay.times[leg] = cursor.nanos;
            lanes.topMoved(cursor, cursor.next());
        }
        return to;
    }

    @NotInlined
    @SuppressWarnings("NullAway") // Each leg's worker has joined.
    private void moveWorkersOn(int from, int to) {
        for (int leg = from; leg < to; leg++) {
            WorkerState worker = members[relay.worker[leg]];
            long micros = relay.times[leg] / 1000;
            relay.times[leg] = micros;
            relay.completed[leg] = worker.task.id;
            relay.runMicros[leg] = micros - worker.startMicros;
            relay.waitMicros[leg] = Queued.waited(submitted[leg], micros);
            worker.task.id = relay.started[leg];
            worker.startMicros = micros;
        }
    }

    /** Call before any other event is given out, and before a window closes. */
    void end() {
        if (pool != null) {
            handOver(pool);
        }
    }

    @NotInlined
    private void handOver(PoolState of) {
        if (relay.size > 0) {
            of.window().relayed(kind, relay);
            timeline.next(relay.times, relay.size);
            relay.kind = kinds.get(kind);
            // From here on the output answers for them.
            pool = null;
            output.relayed(relay);
        }
        clear();
    }

    /** After a failure: how many events it cost here. */
    int abandon() {
        int lost = pool == null ? 0 : 2 * relay.size;
        clear();
        return lost;
    }

    private void clear() {
        Arrays.fill(members, 0, relay.workerCount, null);
        relay.size = 0;
        relay.workerCount = 0;
        pool = null;
        number++;
    }
}
