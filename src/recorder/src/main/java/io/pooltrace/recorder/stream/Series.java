package io.pooltrace.recorder.stream;

import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Summary;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The totals and the open window of one pool, or of the many that a site builds. */
final class Series {
    /** The counters that a {@link Tally} gives. */
    static final int EXACT = Counter.LOST.ordinal() + 1;

    final int id;
    final long created;
    PoolInfo info;
    Settings settings;
    int live;

    // The sums over its pools, as of their last report.
    int workers;
    int busy;
    int depth;

    /** When it last rejected a task, for telling one incident from the next. */
    long lastRejectionMicros = Long.MIN_VALUE / 2;

    boolean statusDue;
    boolean windowDue;

    /** From the pools' tallies. They run a little ahead of the events. */
    private final long[] exact = new long[EXACT];

    /** The sum of all closed windows. */
    private final long[] closed = new long[Counts.SIZE];

    private @Nullable OpenWindow window;

    Series(PoolInfo info, Settings settings, long created) {
        this.id = info.id();
        this.info = info;
        this.settings = settings;
        this.created = created;
    }

    OpenWindow window() {
        if (window == null) {
            window = new OpenWindow();
        }
        return window;
    }

    void addExact(int counter, long amount) {
        exact[counter] += amount;
    }

    Summary.PoolStatus status(long time) {
        long[] totals = Arrays.copyOf(exact, Counts.SIZE);
        for (int i = EXACT; i < Counts.SIZE; i++) {
            totals[i] = closed[i] + (window == null ? 0 : window.counts[i]);
        }
        return new Summary.PoolStatus(time, info, created, settings, live, gauges(), new Counts(totals));
    }

    /**
     * A window's counts come from its own events, so that they agree with its durations. After a loss, and at the end,
     * the tallies make up the difference, so that all windows add up to the totals.
     */
    Summary.Window closeWindow(long start, long end, Kinds kinds, boolean last) {
        OpenWindow open = window();
        boolean topUp = last || exact[Counter.LOST.ordinal()] > closed[Counter.LOST.ordinal()];
        for (int i = 0; i < EXACT; i++) {
            long owed = Math.max(0, exact[i] - closed[i]);
            open.counts[i] = topUp ? owed : Math.min(owed, open.counts[i]);
        }
        // Made before it counts as closed, so that a full heap leaves it open.
        Summary.Window summary = open.close(start, end, this, kinds);
        for (int i = 0; i < Counts.SIZE; i++) {
            closed[i] += open.counts[i];
        }
        window = null;
        windowDue = false;
        return summary;
    }

    Gauges gauges() {
        return new Gauges(workers, busy, depth);
    }
}
