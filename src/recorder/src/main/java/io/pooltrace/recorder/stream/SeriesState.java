package io.pooltrace.recorder.stream;

import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Summary;
import org.jspecify.annotations.Nullable;

/** The totals and the open window of one pool, or of a group of the many that a site builds. */
final class SeriesState {
    final int id;
    final long created;

    /** Whether one pool has it to itself. */
    final boolean own;

    /** Written by the recorder, and also read by the watchdog. */
    volatile PoolInfo info;

    Settings settings;
    int live;

    // The sums over its pools, as of their last report.
    int workers;
    int busy;
    int depth;

    /** When it last rejected a task, for telling one incident from the next. */
    long lastRejection;

    boolean rejectedAfterShutdown;
    boolean statusDue;

    private final PoolBook book;
    private final long[] totals = new long[Counts.SIZE];
    private @Nullable OpenWindow window;

    SeriesState(PoolBook book, PoolInfo info, Settings settings, long created, boolean own) {
        this.book = book;
        this.id = info.series();
        this.info = info;
        this.settings = settings;
        this.created = created;
        this.own = own;
    }

    /** Asking for it puts the series down for the next report. */
    OpenWindow window() {
        OpenWindow open = window;
        if (open == null) {
            open = new OpenWindow();
            book.windowOpened(this);
            window = open;
        }
        statusDue = true;
        return open;
    }

    void count(Counter counter, long amount) {
        count(counter.ordinal(), amount);
    }

    /** An amount is negative when a pool leaves for another series. Closed windows keep what it did. */
    void count(int counter, long amount) {
        long[] counts = window().counts;
        counts[counter] = Math.max(0, counts[counter] + amount);
        totals[counter] += amount;
    }

    /** Takes over that much of another's total, and of its open window as far as that has it. */
    void takeOver(SeriesState other, int counter, long amount) {
        window().counts[counter] += Math.min(amount, other.window().counts[counter]);
        totals[counter] += amount;
        other.count(counter, -amount);
    }

    Summary.PoolStatus status(long time) {
        return new Summary.PoolStatus(time, info, created, settings, live, gauges(), new Counts(totals));
    }

    /** Null if it has none open. */
    Summary.@Nullable Window closeWindow(long start, long end, TaskKinds kinds) {
        Summary.Window summary = window == null ? null : window.close(start, end, this, kinds);
        window = null;
        return summary;
    }

    Gauges gauges() {
        return new Gauges(workers, busy, depth);
    }
}
