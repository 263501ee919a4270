package io.pooltrace.recording.store;

import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Event;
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
    /** What was last written in a status of a series. */
    private static final class Series {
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
            writeStatus(out, status);
            out.endRecord(Tags.STATUS, status.time());
        } else if (summary instanceof Window window) {
            writeWindow(out, window);
            out.endRecord(Tags.WINDOW, window.time());
        } else if (summary instanceof Milestone milestone) {
            EventCodec.write(out, milestone.event());
        } else if (summary instanceof RunEnd end) {
            out.code(Codes.ENDINGS, end.ending());
            out.endRecord(Tags.RUN_END, end.time());
        } else {
            EvidenceCodec.write(out, (Evidence) summary);
        }
    }

    /** Returns the next summary that this version understands, or null at the end of the block. */
    @Nullable
    Summary read(FieldReader in) throws DamageException {
        for (int tag = in.beginRecord(); tag != Tags.END; tag = in.beginRecord()) {
            Summary summary = readFields(in, tag);
            in.endRecord();
            if (summary != null && in.isUnderstood()) {
                return summary;
            }
        }
        return null;
    }

    private @Nullable Summary readFields(FieldReader in, int tag) throws DamageException {
        return switch (tag) {
            case Tags.STATUS -> readStatus(in);
            case Tags.WINDOW -> readWindow(in);
            case Tags.EVENT -> readMilestone(in);
            case Tags.RUN_END -> new RunEnd(in.time, in.code(Codes.ENDINGS));
            default -> EvidenceCodec.read(in, tag);
        };
    }

    private static @Nullable Milestone readMilestone(FieldReader in) throws DamageException {
        Event event = EventCodec.read(in);
        return event == null ? null : new Milestone(event);
    }

    private void writeStatus(FieldWriter out, PoolStatus status) {
        out.pool(status.pool());
        Series last = series(out, status.pool().series());
        if (out.flag(status.created() != last.created)) {
            out.signedAmount(status.time() - status.created());
            last.created = status.created();
        }
        out.settings(status.settings());
        out.signedNumber(status.live());
        writeGauges(out, status.gauges());
        writeCounts(out, status.totals().minus(last.totals));
        last.totals = status.totals();
    }

    private PoolStatus readStatus(FieldReader in) throws DamageException {
        long time = in.time;
        PoolInfo pool = in.pool();
        Series last = series(in, pool.series());
        if (in.flag()) {
            last.created = time - in.signedAmount();
        }
        Settings settings = in.settings();
        int live = (int) in.signedNumber();
        Gauges gauges = readGauges(in);
        last.totals = last.totals.plus(readCounts(in));
        return new PoolStatus(time, pool, last.created, settings, live, gauges, last.totals);
    }

    private static void writeWindow(FieldWriter out, Window window) {
        out.signedAmount(window.time() - window.start());
        out.signedAmount(window.series());
        out.settings(window.settings());
        writeCounts(out, window.counts());
        writeGauges(out, window.last());
        writeGauges(out, window.peak());
        out.signedAmount(window.busyMicros());
        out.signedAmount(window.oldestWaitMicros());
        DurationsCodec.write(out, window.waits());
        DurationsCodec.write(out, window.runs());
        out.number(window.kinds().size());
        for (KindLoad load : window.kinds()) {
            int start = out.position();
            out.kind(load.kind());
            writeAmounts(out, load.submitted(), load.rejected(), load.finished(), load.failed());
            writeAmounts(out, load.waitMicros(), load.maxWaitMicros(), load.runMicros(), load.maxRunMicros());
            out.endGroup(start);
        }
        out.number(window.callerRuns().size());
        for (CallerRuns runs : window.callerRuns()) {
            int start = out.position();
            out.text(runs.threads());
            writeAmounts(out, runs.workerOf(), runs.tasks(), runs.micros(), runs.maxMicros());
            out.endGroup(start);
        }
        out.number(window.children().size());
        for (ChildLoad load : window.children()) {
            int start = out.position();
            writeAmounts(out, load.series(), load.tasks(), load.waitMicros());
            out.endGroup(start);
        }
    }

    private static Window readWindow(FieldReader in) throws DamageException {
        long time = in.time;
        long start = time - in.signedAmount();
        int id = in.signedInt();
        return new Window(
                start,
                time,
                id,
                in.settings(),
                readCounts(in),
                readGauges(in),
                readGauges(in),
                in.signedAmount(),
                in.signedAmount(),
                DurationsCodec.read(in),
                DurationsCodec.read(in),
                in.groups(() -> new KindLoad(
                        in.kind(),
                        in.amount(),
                        in.amount(),
                        in.amount(),
                        in.amount(),
                        in.amount(),
                        in.amount(),
                        in.amount(),
                        in.amount())),
                in.groups(() -> new CallerRuns(in.text(), (int) in.amount(), in.amount(), in.amount(), in.amount())),
                in.groups(() -> new ChildLoad((int) in.amount(), in.amount(), in.amount())));
    }

    private static void writeAmounts(FieldWriter out, long... amounts) {
        for (long amount : amounts) {
            out.amount(amount);
        }
    }

    private Series series(FieldWriter out, int id) {
        if (series.putIfAbsent(id, new Series()) == null) {
            out.addWeight(FieldWriter.ENTRY_WEIGHT);
        }
        return Objects.requireNonNull(series.get(id));
    }

    private Series series(FieldReader in, int id) throws DamageException {
        if (series.putIfAbsent(id, new Series()) == null) {
            in.addWeight(FieldWriter.ENTRY_WEIGHT);
        }
        return Objects.requireNonNull(series.get(id));
    }

    private static void writeGauges(FieldWriter out, Gauges gauges) {
        writeAmounts(out, gauges.workers(), gauges.busy(), gauges.depth());
    }

    private static Gauges readGauges(FieldReader in) throws DamageException {
        return new Gauges((int) in.amount(), (int) in.amount(), (int) in.amount());
    }

    /** Each counter that is not zero, after the distance of its code from the one before. */
    private static void writeCounts(FieldWriter out, Counts counts) {
        List<Counter> counters = Codes.COUNTERS.constants();
        int previous = -1;
        for (int i = 0; i < counters.size(); i++) {
            if (counts.get(counters.get(i)) != 0) {
                out.number(i - previous);
                out.signedAmount(counts.get(counters.get(i)));
                previous = i;
            }
        }
        out.number(0);
    }

    static Counts readCounts(FieldReader in) throws DamageException {
        long[] values = new long[Counts.SIZE];
        long code = -1;
        for (long step = in.number(); step != 0; step = in.number()) {
            code += step;
            Counter counter = Codes.COUNTERS.constantOf(code);
            long value = in.signedAmount();
            if (counter != null) {
                values[counter.ordinal()] = value;
            }
        }
        return new Counts(values);
    }
}
