package io.pooltrace.recorder.stream;

import io.pooltrace.capture.LaneCursor;
import io.pooltrace.capture.Session;
import io.pooltrace.capture.Word;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A heap of lanes, with the one whose next record is earliest on top. */
final class LaneMerge {
    private static final long DESCHEDULED_NANOS = 50_000_000;

    private final List<LaneCursor> opened = new ArrayList<>();
    private @Nullable LaneCursor[] lanes = new LaneCursor[0];

    // The heap holds times and positions, not references, so that sifting costs no write barrier.
    // Past its end the times are the largest long, so that no lane needs to ask how many children it has.
    private long[] nanos = {Long.MAX_VALUE};
    private int[] positions = new int[0];
    private int size;

    /** Gathers the lanes that have records. */
    void open(Session session) {
        opened.clear();
        session.openCursors(opened);
        size = opened.size();
        lanes = opened.toArray(new LaneCursor[0]);
        nanos = new long[size + 2];
        Arrays.fill(nanos, Long.MAX_VALUE);
        positions = new int[size];
        for (int i = size - 1; i >= 0; i--) {
            siftDown(i, opened.get(i).nanos, i);
        }
    }

    /** The time of the earliest record, or the largest long if there is none. */
    long earliest() {
        return nanos[0];
    }

    @SuppressWarnings("NullAway")
    LaneCursor top() {
        return lanes[positions[0]];
    }

    /** The time of the earliest record in any other lane. */
    long runnerUp() {
        return Math.min(nanos[1], nanos[2]);
    }

    /**
     * How many other workers are about to report a task that they took before {@code audit} was made. Such a worker finds
     * the queue no shorter than the auditor did.
     */
    int takenEarlier(LaneCursor audit) {
        int count = 0;
        for (int i = 1; i < size; i++) {
            LaneCursor other = opened.get(positions[i]);
            if (other.kind == Word.AUDIT_AT_START
                    && other.pool == audit.pool
                    && other.payload >= audit.payload
                    && other.nanos - audit.nanos < DESCHEDULED_NANOS) {
                count++;
            }
        }
        return count;
    }

    /** The lanes that had records when they were opened. */
    int active() {
        return lanes.length;
    }

    /** The top lane has moved on, to another record or to its end. */
    void topMoved(LaneCursor top, boolean hasRecord) {
        if (hasRecord) {
            siftDown(0, top.nanos, positions[0]);
        } else {
            topEnded();
        }
    }

    private void topEnded() {
        size--;
        long last = nanos[size];
        siftDown(0, last, positions[size]);
        nanos[size] = Long.MAX_VALUE;
    }

    private void siftDown(int from, long time, int position) {
        int at = from;
        for (int child = 2 * at + 1; child < size; child = 2 * at + 1) {
            if (nanos[child + 1] < nanos[child]) {
                child++;
            }
            if (nanos[child] >= time) {
                break;
            }
            nanos[at] = nanos[child];
            positions[at] = positions[child];
            at = child;
        }
        nanos[at] = time;
        positions[at] = position;
    }
}
