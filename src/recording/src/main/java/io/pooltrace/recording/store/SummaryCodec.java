package io.pooltrace.recording.store;

import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Evidence;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Summary.CallerRuns;
import io.pooltrace.recording.Summary.ChildLoad;
import io.pooltrace.recording.Summary.KindLoad;
import io.pooltrace.recording.Summary.Milestone;
import io.pooltrace.recording.Summary.PoolStatus;
import io.pooltrace.recording.Summary.RunEnd;
import io.pooltrace.recording.Summary.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that the store knows about each type of summary. A new type takes a tag, a branch in {@link #write} and one in
 * {@link #read}. If a newer one replaces an older, it also takes a {@link #keyOf key}; if not, the earliest and the
 * latest are kept on a {@link #shelfOf shelf}. An instance serves from one restart point to the next.
 */
final class SummaryCodec {
    static final int END_OF_BLOCK = 0;
    private static final int STATUS = 1;
    private static final int WINDOW = 2;
    private static final int MILESTONE = 3;
    private static final int RUN_END = 4;
    private static final int EVIDENCE = 5;

    private static final Counter[] COUNTERS = Counter.values();
    private static final int MAX_LIST = 1 << 16;

    /** What was last written of a series. */
    private static final class Series {
        @Nullable
        Settings settings;

        Counts totals = Counts.ZERO;
        long created;
    }

    private final Map<Integer, Series> series = new HashMap<>();

    /**
     * Of summaries with equal keys only the newest is kept, whatever room that takes, so their maker must bound the
     * keys. Null if it replaces nothing.
     */
    static @Nullable Object keyOf(Summary summary) {
        if (summary instanceof PoolStatus status) {
            return status.pool().series();
        }
        if (summary instanceof Evidence.FutureFailures failures) {
            return "failures " + failures.id();
        }
        return summary instanceof RunEnd ? RunEnd.class : null;
    }

    /** Summaries with no key share room with those on the same shelf, so that a flood of one sort spares the rest. */
    static Object shelfOf(Summary summary) {
        if (summary instanceof Evidence evidence) {
            return EvidenceShelves.shelfOf(evidence);
        }
        return summary instanceof Milestone milestone ? milestone.event().getClass() : summary.getClass();
    }

    /** Roughly the heap that it takes. */
    static long heapBytes(Summary summary) {
        if (summary instanceof Window window) {
            int entries = window.kinds().size()
                    + window.callerRuns().size()
                    + window.children().size();
            return 600 + 16L * (window.waits().buckets() + window.runs().buckets()) + 90L * entries;
        }
        return summary instanceof Evidence evidence ? EvidenceShelves.heapBytes(evidence) : 400;
    }

    void write(FieldWriter out, Summary summary) {
        if (summary instanceof PoolStatus status) {
            out.number(STATUS);
            writeStatus(out, status);
        } else if (summary instanceof Window window) {
            out.number(WINDOW);
            writeWindow(out, window);
        } else if (summary instanceof Milestone milestone) {
            out.number(MILESTONE);
            EventCodec.write(out, milestone.event());
        } else if (summary instanceof RunEnd end) {
            out.number(RUN_END);
            out.time(end.time());
            out.choice(end.ending());
        } else if (summary instanceof Evidence evidence) {
            out.number(EVIDENCE);
            EvidenceCodec.write(out, evidence);
        } else {
            throw new IllegalArgumentException("no encoding for " + summary.getClass());
        }
    }

    /** Returns null at the end of the block. */
    @Nullable
    Summary read(FieldReader in) throws DamageException {
        return switch (in.numberUpTo(Integer.MAX_VALUE, "summary")) {
            case END_OF_BLOCK -> null;
            case STATUS -> readStatus(in);
            case WINDOW -> readWindow(in);
            case MILESTONE -> new Milestone(EventCodec.read(in));
            case RUN_END -> new RunEnd(in.time(), in.oneOf(Summary.Ending.values()));
            case EVIDENCE -> EvidenceCodec.read(in);
            default -> throw DamageException.invalid("summary");
        };
    }

    private void writeStatus(FieldWriter out, PoolStatus status) {
        out.time(status.time());
        out.pool(status.pool());
        Series last = series(out, status.pool().series());
        if (out.flag(status.created() != last.created)) {
            out.signedAmount(status.time() - status.created());
            last.created = status.created();
        }
        writeSettings(out, last, status.settings());
        out.signedNumber(status.live());
        writeGauges(out, status.gauges());
        writeCounts(out, status.totals().minus(last.totals));
        last.totals = status.totals();
    }

    private PoolStatus readStatus(FieldReader in) throws DamageException {
        long time = in.time();
        PoolInfo pool = in.pool();
        Series last = series(in, pool.series());
        if (in.flag()) {
            last.created = time - in.signedAmount();
        }
        Settings settings = readSettings(in, last);
        int live = (int) in.signedNumber();
        Gauges gauges = readGauges(in);
        last.totals = last.totals.plus(readCounts(in));
        return new PoolStatus(time, pool, last.created, settings, live, gauges, last.totals);
    }

    private void writeWindow(FieldWriter out, Window window) {
        out.time(window.time());
        out.signedAmount(window.time() - window.start());
        out.signedAmount(window.series());
        writeSettings(out, series(out, window.series()), window.settings());
        writeCounts(out, window.counts());
        writeGauges(out, window.last());
        writeGauges(out, window.peak());
        out.signedAmount(window.busyMicros());
        out.signedAmount(window.oldestWaitMicros());
        DurationsCodec.write(out, window.waits());
        DurationsCodec.write(out, window.runs());
        out.number(window.kinds().size());
        for (KindLoad load : window.kinds()) {
            out.kind(load.kind());
            writeAmounts(out, load.submitted(), load.rejected(), load.finished(), load.failed());
            writeAmounts(out, load.waitMicros(), load.maxWaitMicros(), load.runMicros(), load.maxRunMicros());
        }
        out.number(window.callerRuns().size());
        for (CallerRuns runs : window.callerRuns()) {
            out.text(runs.threads());
            writeAmounts(out, runs.workerOf(), runs.tasks(), runs.micros(), runs.maxMicros());
        }
        out.number(window.children().size());
        for (ChildLoad load : window.children()) {
            writeAmounts(out, load.series(), load.tasks(), load.waitMicros());
        }
    }

    private Window readWindow(FieldReader in) throws DamageException {
        long time = in.time();
        long start = time - in.signedAmount();
        int id = in.signedInt();
        return new Window(
                start,
                time,
                id,
                readSettings(in, series(in, id)),
                readCounts(in),
                readGauges(in),
                readGauges(in),
                in.signedAmount(),
                in.signedAmount(),
                DurationsCodec.read(in),
                DurationsCodec.read(in),
                readList(
                        in,
                        () -> new KindLoad(
                                in.kind(),
                                in.amount(),
                                in.amount(),
                                in.amount(),
                                in.amount(),
                                in.amount(),
                                in.amount(),
                                in.amount(),
                                in.amount())),
                readList(in, () -> new CallerRuns(in.text(), (int) in.amount(), in.amount(), in.amount(), in.amount())),
                readList(in, () -> new ChildLoad((int) in.amount(), in.amount(), in.amount())));
    }

    interface Entry<T> {
        T read() throws DamageException;
    }

    static <T> List<T> readList(FieldReader in, Entry<T> entry) throws DamageException {
        List<T> list = new ArrayList<>();
        for (int left = in.numberUpTo(MAX_LIST, "list"); left > 0; left--) {
            list.add(entry.read());
        }
        return List.copyOf(list);
    }

    private static void writeAmounts(FieldWriter out, long... amounts) {
        for (long amount : amounts) {
            out.amount(amount);
        }
    }

    private Series series(FieldWriter out, int id) {
        if (series.putIfAbsent(id, new Series()) == null) {
            out.addEntry();
        }
        return Objects.requireNonNull(series.get(id));
    }

    private Series series(FieldReader in, int id) throws DamageException {
        if (series.putIfAbsent(id, new Series()) == null) {
            in.addEntry();
        }
        return Objects.requireNonNull(series.get(id));
    }

    /** Compares by hand, since a record's own equals spins classes at its first use. */
    private static void writeSettings(FieldWriter out, Series series, Settings settings) {
        Settings last = series.settings;
        if (out.flag(last == null
                || last.core() != settings.core()
                || last.max() != settings.max()
                || last.keepAliveMicros() != settings.keepAliveMicros()
                || last.coreTimesOut() != settings.coreTimesOut()
                || !last.policy().equals(settings.policy()))) {
            out.settings(settings);
            series.settings = settings;
        }
    }

    private static Settings readSettings(FieldReader in, Series series) throws DamageException {
        if (in.flag()) {
            series.settings = in.settings();
        }
        return FieldReader.required(series.settings);
    }

    private static void writeGauges(FieldWriter out, Gauges gauges) {
        writeAmounts(out, gauges.workers(), gauges.busy(), gauges.depth());
    }

    private static Gauges readGauges(FieldReader in) throws DamageException {
        return new Gauges((int) in.amount(), (int) in.amount(), (int) in.amount());
    }

    /** Each counter that is not zero, after its distance from the one before. */
    private static void writeCounts(FieldWriter out, Counts counts) {
        int previous = -1;
        for (int i = 0; i < COUNTERS.length; i++) {
            if (counts.get(COUNTERS[i]) != 0) {
                out.number(i - previous);
                out.signedAmount(counts.get(COUNTERS[i]));
                previous = i;
            }
        }
        out.number(0);
    }

    private static Counts readCounts(FieldReader in) throws DamageException {
        long[] values = new long[COUNTERS.length];
        int index = -1;
        int step;
        while ((step = in.numberUpTo(values.length - 1 - index, "counter")) > 0) {
            index += step;
            values[index] = in.signedAmount();
        }
        return new Counts(values);
    }
}
