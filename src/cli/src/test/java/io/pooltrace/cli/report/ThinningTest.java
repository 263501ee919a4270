package io.pooltrace.cli.report;

import static io.pooltrace.cli.report.MadeRun.SECOND;
import static io.pooltrace.cli.report.MadeRun.START;
import static io.pooltrace.cli.report.MadeRun.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.RejectReason;
import io.pooltrace.capture.model.SpawnReason;
import io.pooltrace.cli.Output;
import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.TaskKind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However much is left out, each layer that covers a moment shows its spike and its rejection. */
class ThinningTest {
    private static final long MINUTE = 60 * SECOND;
    private static final long HOUR = 60 * MINUTE;
    private static final long SPIKE = START + 70 * SECOND + 345_000;
    private static final Durations USUAL = Durations.of(100, 200, 300);

    @TempDir
    Path dir;

    @Test
    void aWeekOfTwoHundredPoolsKeepsEachOnesWorstSecond() throws IOException {
        MadeRun run = new MadeRun(dir);
        long seconds = START + 167 * HOUR;
        for (long from = START; from < seconds + 100 * SECOND; from += from < seconds ? HOUR : SECOND) {
            long to = from + (from < seconds ? HOUR : SECOND);
            for (int id = 1; id <= 200; id++) {
                boolean worst = from == seconds + id % 100 * SECOND;
                Durations waits = worst ? Durations.of(100, 200, 900_000 + id) : USUAL;
                run.window(MadeRun.pool(id), from, to, worst ? 1 : 0, worst ? 300 + id : 1, waits, USUAL);
            }
        }
        Path folder = run.finish();

        List<Report.Pool> pools = MadeRun.report(folder).pools;
        assertThat(pools).hasSize(200);
        for (Report.Pool pool : pools) {
            int id = pool.stats().pool().id();
            List<Layer> layers = pool.chart().chosen();
            assertThat(total(layers.get(0), "rejected")).isOne();
            assertThat(total(layers.get(0), "submitted")).isEqualTo(3 * 267 + 1);
            assertSpike(layers, seconds + id % 100 * SECOND, 300 + id, 900_000 + id);
        }
        assertThat(pools.get(0).chart().chosen())
                .extracting(layer -> layer.step)
                .contains(SECOND);

        Output page = Output.of("report", folder, "-o", "-");
        assertThat(page.out().length()).isBetween(200_000, 5_000_000);
        assertThat(page.out()).as("summer time begins").contains("\"offsets\":[[0,3600],[349200000000,7200]]");
    }

    @Test
    void oneBadTaskAmongManyIsInEveryLayerAndInTheLanes() throws IOException {
        Report.Pool pool = MadeRun.report(steadyTraffic(true)).pools.get(0);

        List<Layer> layers = pool.chart().chosen();
        assertThat(layers).extracting(layer -> layer.step).contains(SECOND, 50_000L, 2_000L);
        assertThat(layers).allSatisfy(layer -> {
            assertThat(rowAt(layer, SPIKE)).isPresent();
            assertThat(total(layer, "rejected")).isOne();
        });
        assertSpike(layers, SPIKE, 500, 777_000);
        assertThat(pool.incidents()).extracting(Incident::time).containsExactly(SPIKE, SPIKE);

        assertThat(pool.lanes().stretches()).singleElement().satisfies(stretch -> {
            assertThat(SPIKE)
                    .isStrictlyBetween(stretch.span().from(), stretch.span().to());
            long first = stretch.bars().get(0).task;
            long last = stretch.bars().get(stretch.bars().size() - 1).task;
            assertThat(stretch.bars()).as("every task but the rejected one").hasSize((int) (last - first));
        });
    }

    @Test
    void whereEventsWereLostTheWindowIsShownInstead() throws IOException {
        List<Layer> layers =
                MadeRun.report(steadyTraffic(false)).pools.get(0).chart().chosen();

        assertSpike(layers, SPIKE, 500, 777_000);
        assertThat(layers)
                .filteredOn(layer -> layer.step == 50_000)
                .singleElement()
                .satisfies(layer -> {
                    assertThat(rowAt(layer, SPIKE)).isEmpty();
                    assertThat(rowAt(layer, SPIKE - SECOND)).isPresent();
                });
    }

    @Test
    void windowsOffTheWholeSecondStaySeparate() {
        Layer layer = new Layer(SECOND, null, Long.MAX_VALUE, List.of());
        Settings settings = new Settings(1, 1, 0, false, "AbortPolicy");
        layer.begin(START, settings, Gauges.ZERO);
        for (int i = 0; i < 10; i++) {
            layer.add(Bin.quiet(START + i * SECOND + 3, START + (i + 1) * SECOND + 3, settings, new Gauges(1, 1, i)));
        }
        layer.end(START + MINUTE);

        assertThat(layer.rows())
                .extracting(row -> value(row, "depth"))
                .as("ten seconds, and then the last level until the end")
                .containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 9L);
        assertThat(value(layer.rows().get(10), "busyTenths")).isEqualTo(10);
    }

    /** A task each millisecond for 100 seconds. At {@link #SPIKE} one is rejected and one has waited long. */
    private Path steadyTraffic(boolean spikeHasEvents) {
        MadeRun run = new MadeRun(dir);
        PoolInfo pool = MadeRun.pool(1);
        Source web = new Source(pool, "web");
        Source worker = new Source(pool, "worker");
        TaskKind kind = new TaskKind("com.shop.Pay", null);
        run.writer.event(new Event.WorkerCreated(START, pool, "web", null, "worker", true, 1, 1, SpawnReason.PRESTART));
        long task = 0;
        for (long second = START; second < START + 100 * SECOND; second += SECOND) {
            Durations.Builder waits = new Durations.Builder();
            Durations.Builder runs = new Durations.Builder();
            for (long time = second; time < second + SECOND; time += 1_000) {
                long wait = time == SPIKE ? 777_000 : 0;
                if (time != SPIKE || spikeHasEvents) {
                    run.writer.enqueued(time, web, ++task, 0, kind, null, 1);
                    run.writer.started(time, worker, task, kind, null, wait);
                    long running = task;
                    if (time == SPIKE) {
                        Rejection full = new Rejection(RejectReason.FULL, Fate.THROWN, "AbortPolicy", 1, 1, 1, 500);
                        run.writer.rejected(time, web, ++task, 0, kind, null, full);
                    }
                    run.writer.completed(time + 400, worker, running, kind, null, 400);
                }
                waits.add(wait);
                runs.add(400);
            }
            boolean bad = second <= SPIKE && SPIKE < second + SECOND;
            run.window(pool, second, second + SECOND, bad ? 1 : 0, bad ? 500 : 1, waits.build(), runs.build());
        }
        return run.finish();
    }

    private static void assertSpike(List<Layer> layers, long time, int depth, long wait) {
        assertThat(rowAt(layers.get(0), time)).isPresent();
        for (Layer layer : layers) {
            rowAt(layer, time)
                    .ifPresent(row -> assertThat(
                                    List.of(value(row, "rejected"), value(row, "depth"), value(row, "waitMax")))
                            .as("at a step of %d", layer.step)
                            .containsExactly(1L, (long) depth, wait));
        }
    }

    private static Optional<Layer.Row> rowAt(Layer layer, long time) {
        return layer.rows().stream()
                .filter(row -> row.from() <= time && time < row.to())
                .findFirst();
    }

    private static long total(Layer layer, String column) {
        return layer.rows().stream().mapToLong(row -> value(row, column)).sum();
    }
}
