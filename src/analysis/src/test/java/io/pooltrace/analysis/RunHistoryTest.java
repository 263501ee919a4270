package io.pooltrace.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.model.ExecutorKind;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventType;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.RunInfo;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.TaskKind;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunHistoryTest {
    private static final RunInfo INFO = new RunInfo(0, "host", 1, "Main", "17", "0", "UTC", 2, false);
    private static final Settings SETTINGS = new Settings(1, 1, 0, false, "AbortPolicy");

    private final RunHistory history = RunHistory.of(
            INFO,
            List.of(
                    window(1, 20, 30, 4, new TaskKind("Slow", "a.B.c(B.java:1)"), 900),
                    status(1, "orders", "site", 0, 40, 1, 10),
                    status(1, "provisional", "site", 0, 5, 1, 0),
                    window(1, 0, 10, 5, new TaskKind("Quick", null), 100),
                    status(2, "orders", "site", 2, 8, 0, 7),
                    status(3, "found", null, 35, 40, 1, 0),
                    status(4, "found", null, 35, 40, 1, 0),
                    new Summary.Milestone(new Event.EventsLost(25, 1)),
                    new Summary.RunEnd(50, Summary.Ending.EXITED)));

    private static Counts submitted(long count) {
        return new Counts(new long[] {count});
    }

    private static Summary.PoolStatus status(
            int id, String name, String site, long created, long time, int live, long total) {
        PoolInfo pool = new PoolInfo(id, id, name, site, null, "Pool", "Queue", 1, ExecutorKind.THREAD_POOL, null);
        return new Summary.PoolStatus(
                time,
                pool,
                created,
                SETTINGS,
                live,
                Gauges.ZERO,
                submitted(total).plus(count(Counter.POOLS_CREATED, 1)));
    }

    private static Summary window(int id, long start, long end, int count, TaskKind kind, long run) {
        Gauges gauges = new Gauges(1, 1, count);
        List<Summary.KindLoad> kinds = List.of(new Summary.KindLoad(kind, count, 0, 1, 0, 0, 0, run, run));
        Durations runs = Durations.of(run);
        return new Summary.Window(
                start,
                end,
                id,
                SETTINGS,
                submitted(count),
                gauges,
                gauges,
                run,
                0,
                runs,
                runs,
                kinds,
                List.of(),
                List.of());
    }

    @Test
    void aWholeRunTakesItsTotalsAndNamesFromTheLatestStatus() {
        Series orders = history.series(1);
        assertThat(orders.total(Counter.SUBMITTED)).isEqualTo(10);
        assertThat(orders.windows()).extracting(Summary.Window::start).containsExactly(0L, 20L);
        assertThat(history.nameOf(orders.pool().named("provisional"))).isEqualTo("orders");
        assertThat(history.end()).isEqualTo(50);
    }

    @Test
    void aSpanHasTheWindowsThatOverlapItAndThePoolsThatLivedInIt() {
        RunHistory span = history.between(10, 26);
        assertThat(span.series()).extracting(Series::id).containsExactly(1);
        assertThat(span.series(1).total(Counter.SUBMITTED)).isEqualTo(4);
        assertThat(span.milestones()).hasSize(1);
        assertThat(span.runEnd()).isNull();
        assertThat(history.between(60, 70).series()).isEmpty();
    }

    @Test
    void anUnusedPoolTakesTheNameThatItsSiteGivesAllItsOthers() {
        assertThat(nameOfUnusedPoolBeside("scoped", "scoped")).isEqualTo("scoped");
        assertThat(nameOfUnusedPoolBeside("orders", "orders", "mail")).isEqualTo("Job.run");
        assertThat(nameOfUnusedPoolBeside("orders")).isEqualTo("Job.run");
    }

    private static String nameOfUnusedPoolBeside(String... used) {
        long[] oneWorker = new long[Counts.SIZE];
        oneWorker[Counter.CORE_THREADS_CREATED.ordinal()] = 1;
        oneWorker[Counter.POOLS_CREATED.ordinal()] = 1;
        List<Summary> statuses = new ArrayList<>(List.of(status(1, "Job.run", "site", 0, 1, 0, 0)));
        for (String name : used) {
            PoolInfo pool =
                    status(statuses.size() + 1, name, "site", 0, 1, 0, 0).pool();
            statuses.add(new Summary.PoolStatus(1, pool, 0, SETTINGS, 0, Gauges.ZERO, new Counts(oneWorker)));
        }
        return RunHistory.of(INFO, statuses).series(1).name();
    }

    @Test
    void gaugesCarryOverASpanWithNoWindow() {
        assertThat(history.between(12, 15).series(1).gauges().depth()).isEqualTo(5);
    }

    @Test
    void poolsAreGroupedOnlyByAKnownSite() {
        List<PoolStats> groups = PoolStats.grouped(history.series());
        assertThat(groups).extracting(PoolStats::pools).containsExactly(2L, 1L, 1L);
        assertThat(groups.get(0).total(Counter.SUBMITTED)).isEqualTo(17);
        assertThat(groups.get(0).runs().max()).isEqualTo(900);
        assertThat(groups.get(0).byType()).extracting(TaskLoad::name).containsExactly("Slow", "Quick");
        assertThat(groups.get(0).bySite()).extracting(TaskLoad::name).containsExactly("a.B.c(B.java:1)");
    }

    private static Counts count(Counter counter, long amount) {
        long[] values = new long[Counts.SIZE];
        values[counter.ordinal()] = amount;
        return new Counts(values);
    }

    private static PoolInfo tenant(int id, int series, String name) {
        return new PoolInfo(id, series, name, "site", null, "Pool", "Queue", 1, ExecutorKind.THREAD_POOL, null);
    }

    private static Summary tenants(int series, String name, int pools, long tasks) {
        Counts totals =
                submitted(tasks).plus(count(Counter.COMPLETED, tasks)).plus(count(Counter.POOLS_CREATED, pools));
        return new Summary.PoolStatus(9, tenant(series, series, name), 0, SETTINGS, pools, Gauges.ZERO, totals);
    }

    private static Summary milestone(long time, EventType type, PoolInfo pool) {
        return new Summary.Milestone(new Event.PoolChanged(time, type, pool, "main", SETTINGS, null, null));
    }

    @Test
    void aPoolThatMovedCountsOnceAndAVacatedSeriesIsNotShown() {
        RunHistory moved = RunHistory.of(
                INFO, List.of(tenants(300, "Job.run", 0, 0), tenants(301, "acme", 0, 5), tenants(302, "acme", 1, 2)));

        assertThat(moved.series()).extracting(Series::id).containsExactly(301, 302);
        assertThat(PoolStats.grouped(moved.series())).singleElement().satisfies(row -> {
            assertThat(row.pools()).isOne();
            assertThat(row.total(Counter.SUBMITTED)).isEqualTo(7);
        });
    }

    @Test
    void eventsFromBeforeAMoveGetThePoolsLaterName() {
        RunHistory moved = RunHistory.of(
                INFO,
                List.of(
                        tenants(300, "Job.run", 2, 0),
                        tenants(301, "acme", 2, 5),
                        tenants(302, "zenith", 1, 2),
                        milestone(1, EventType.POOL_CREATED, tenant(303, 300, "Job.run")),
                        milestone(2, EventType.POOL_SHUTDOWN, tenant(303, 301, "acme"))));

        assertThat(moved.nameOf(tenant(302, 300, "Job.run"))).isEqualTo("zenith");
        assertThat(moved.nameOf(tenant(303, 300, "Job.run"))).isEqualTo("acme");
        assertThat(moved.nameOf(tenant(304, 300, "Job.run"))).isEqualTo("Job.run");
        assertThat(moved.seriesOfPool(303).id()).isEqualTo(301);
    }

    @Test
    void aSeriesThatAPoolHasLeftStillAddsUpSeveral() {
        Summary leaving = new Summary.Window(
                0,
                5,
                301,
                SETTINGS,
                count(Counter.POOLS_CREATED, -1),
                Gauges.ZERO,
                Gauges.ZERO,
                0,
                0,
                Durations.EMPTY,
                Durations.EMPTY,
                List.of(),
                List.of(),
                List.of());
        RunHistory moved =
                RunHistory.of(INFO, List.of(leaving, tenants(301, "acme", 1, 5), tenants(302, "acme", 1, 2)));

        assertThat(moved.series()).extracting(Series::isShared).containsExactly(true, false);
    }
}
