package io.pooltrace.recorder.stream;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.TaskType;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Settings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pool as of the last record read. */
final class PoolState {
    private static final int SAMPLES_A_SECOND = 8;

    final PoolBook book;
    final PoolBook.SiteEntry site;
    final PoolProbe probe;
    final Series series;
    final QueueModel queue;

    /** Whether it has its series to itself. */
    final boolean ownSeries;

    PoolInfo info;
    Settings settings;
    boolean named;
    boolean shutDown;
    boolean rejectedAfterShutdown;
    int workers;
    int busy;

    /** Submissions that await their decision, oldest first. */
    final List<Undecided> undecided = new ArrayList<>(0);

    /** When a task last entered or left the queue. */
    long lastMoveNanos = -1;

    final Offers offers = new Offers();

    /** Reused while it stays true, so that a storm of rejections allocates nothing. */
    @Nullable
    Rejection lastRejection;

    @Nullable
    TaskType lastPolicy;

    long lastRejectionMicros;
    int rejectionsWhileBusy;

    /** The series' window, while it is on the book's list of pools that did something since the last report. */
    @Nullable
    OpenWindow touchedWindow;

    boolean inWindow;
    long nextAuditMicros;
    long lostSeen;
    long lostUntilMicros;

    /** Whether its probe has said so while it was in doubt. The note of that may be among the lost. */
    boolean seenTerminated;

    /** Whether a sweep has passed over it since it terminated. */
    boolean sweptOnce;

    /** The tally as of the last report. */
    long[] reported = new long[Series.EXACT];

    private long busySinceMicros;
    private long submittedAtLastWindow;
    private int reportedWorkers;
    private int reportedBusy;
    private int reportedDepth;
    private int peakWorkers;
    private int peakBusy;
    private int peakDepth;

    PoolState(
            PoolBook book,
            PoolBook.SiteEntry site,
            PoolProbe probe,
            Series series,
            QueueModel queue,
            PoolInfo info,
            Settings settings,
            boolean ownSeries) {
        this.book = book;
        this.site = site;
        this.probe = probe;
        this.series = series;
        this.queue = queue;
        this.info = info;
        this.settings = settings;
        this.ownSeries = ownSeries;
    }

    /** The window to count in. Asking for it puts the pool down for the next report. */
    OpenWindow window() {
        OpenWindow known = touchedWindow;
        if (known == null) {
            book.touch(this);
            known = touchedWindow = series.window();
        }
        return known;
    }

    void addWorkers(int change) {
        workers = Math.max(0, workers + change);
        peakWorkers = Math.max(peakWorkers, workers);
    }

    void addBusy(int change, long micros) {
        if (micros > busySinceMicros) {
            (touchedWindow != null ? touchedWindow : series.window()).busyMicros += busy * (micros - busySinceMicros);
            busySinceMicros = micros;
        }
        busy = Math.max(0, busy + change);
        peakBusy = Math.max(peakBusy, busy);
    }

    /** After a stretch with no windows, whose busy time belongs to none. */
    void resumeAt(long micros) {
        busySinceMicros = Math.max(busySinceMicros, micros);
    }

    void queueMoved(long nanos) {
        lastMoveNanos = Math.max(lastMoveNanos, nanos);
    }

    void tasksLeft(int count, long lastNanos) {
        queueMoved(lastNanos);
        offers.taken(count);
    }

    void sawDepth(int depth) {
        peakDepth = Math.max(peakDepth, depth);
    }

    /**
     * Notes and gives the depth that a task made.
     *
     * @param measured what its submitter found, or -1
     * @param later how many tasks have been added to the model after it
     */
    int enqueuedAt(int measured, int later) {
        // A worker may have taken the task before the depth was read, but the queue did hold it.
        int depth =
                info.queueCapacity() == 0 ? 0 : Math.max(1, measured < 0 ? capped(queue.depth() - later) : measured);
        sawDepth(depth);
        return depth;
    }

    /** A task that a worker has taken but not yet reported is still counted, so the count can pass the capacity. */
    int depth() {
        return capped(queue.depth());
    }

    private int capped(int depth) {
        return info.queueCapacity() < 0 ? depth : Math.min(info.queueCapacity(), depth);
    }

    /** Brings the series' totals and gauges up to date. */
    void report() {
        long[] totals = probe.tally.totals();
        for (int i = 0; i < totals.length; i++) {
            // A resubmission lowers the count of submissions until its decision raises it again.
            totals[i] = Math.max(totals[i], reported[i]);
            series.addExact(i, totals[i] - reported[i]);
        }
        reported = totals;
        queue.trim();
        int depth = depth();
        series.workers += workers - reportedWorkers;
        series.busy += busy - reportedBusy;
        series.depth += depth - reportedDepth;
        reportedWorkers = workers;
        reportedBusy = busy;
        reportedDepth = depth;
    }

    void closeWindow(long micros) {
        addBusy(0, micros);
        report();
        OpenWindow window = series.window();
        window.peakWorkers = Math.max(window.peakWorkers, peakWorkers);
        window.peakBusy = Math.max(window.peakBusy, peakBusy);
        window.peakDepth = Math.max(window.peakDepth, peakDepth);
        window.oldestWaitMicros = Math.max(window.oldestWaitMicros, reportedDepth == 0 ? 0 : queue.oldestWait(micros));
        peakWorkers = workers;
        peakBusy = busy;
        peakDepth = reportedDepth;
        fitSampling();
    }

    /** Spreads the next second's samples evenly over as many submissions as the last second had. */
    private void fitSampling() {
        long submitted = reported[Counter.SUBMITTED.ordinal()];
        long oneIn = Math.min(1 << 24, (submitted - submittedAtLastWindow) / SAMPLES_A_SECOND);
        submittedAtLastWindow = submitted;
        probe.sampleMask = Math.max(0, Integer.highestOneBit((int) oneIn) - 1);
        probe.sampleAllowance = 3 * SAMPLES_A_SECOND;
    }
}
