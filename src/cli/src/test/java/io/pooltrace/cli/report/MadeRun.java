package io.pooltrace.cli.report;

import io.pooltrace.capture.model.ExecutorKind;
import io.pooltrace.cli.Io;
import io.pooltrace.cli.Progress;
import io.pooltrace.cli.Run;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.RunInfo;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.store.Recording;
import io.pooltrace.recording.store.RecordingWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Writes a run of pools that each have one worker, window by window. */
final class MadeRun {
    static final long SECOND = 1_000_000;
    static final long START = Instant.parse("2027-03-24T00:00:00Z").getEpochSecond() * SECOND;

    private static final Settings SETTINGS = new Settings(1, 1, 60 * SECOND, false, "AbortPolicy");
    private static final Gauges IDLE = new Gauges(1, 0, 0);

    final RecordingWriter writer;
    private final Map<PoolInfo, Counts> totals = new HashMap<>();
    private long end = START;

    MadeRun(Path dir) {
        RunInfo info = new RunInfo(START, "web-1", 42, "com.shop.Main", "17", "0.1.0", "Europe/Oslo", 2, false);
        writer = new RecordingWriter(dir, info, 256 << 20, () -> true, problem -> {
            throw new AssertionError(problem);
        });
    }

    static PoolInfo pool(int id) {
        String site = "com.shop.Pools.start(Pools.java:" + id + ")";
        return new PoolInfo(
                id, id, "pool" + id, site, null, "Executor", "ArrayBlockingQueue", 500, ExecutorKind.THREAD_POOL, null);
    }

    void window(PoolInfo pool, long from, long to, long rejected, int peakDepth, Durations waits, Durations runs) {
        long[] values = new long[Counts.SIZE];
        values[Counter.SUBMITTED.ordinal()] = runs.count() + rejected;
        values[Counter.COMPLETED.ordinal()] = runs.count();
        values[Counter.REJECTED.ordinal()] = rejected;
        Counts counts = new Counts(values);
        Gauges peak = new Gauges(1, 1, peakDepth);
        writer.summary(new Summary.Window(
                from,
                to,
                pool.id(),
                SETTINGS,
                counts,
                IDLE,
                peak,
                runs.sum(),
                0,
                waits,
                runs,
                List.of(),
                List.of(),
                List.of()));
        totals.merge(pool, counts, Counts::plus);
        end = Math.max(end, to);
    }

    Path finish() {
        totals.forEach((pool, sum) -> writer.summary(new Summary.PoolStatus(end, pool, START, SETTINGS, 1, IDLE, sum)));
        writer.summary(new Summary.RunEnd(end, Summary.Ending.EXITED));
        writer.close(System.nanoTime() + TimeUnit.MINUTES.toNanos(1));
        return writer.folder();
    }

    static Report report(Path folder) throws IOException {
        Io io = new Io(OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), false);
        try (Run run = new Run(io, Recording.open(folder));
                Progress progress = io.progress("Drawing")) {
            return new Report(run, run.history().series(), List.of(), progress);
        }
    }

    /** One column of a row. */
    static long value(Layer.Row row, String column) {
        String[] values = row.values().split(",", -1);
        int index = Bin.COLUMNS.indexOf(column);
        return index < values.length ? Long.parseLong(values[index]) : 0;
    }
}
