package io.pooltrace.recorder.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.model.ExecutorKind;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Summary;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import java.util.List;
import org.junit.jupiter.api.Test;

class PoolMetricsTest {
    private final PoolMetrics figures = new PoolMetrics();

    private void status(int series, String name, long submitted) {
        long[] totals = new long[Counts.SIZE];
        totals[Counter.SUBMITTED.ordinal()] = submitted;
        PoolInfo pool =
                new PoolInfo(series, series, name, null, null, "Pool", "Queue", 10, ExecutorKind.THREAD_POOL, null);
        Settings settings = new Settings(1, 2, 0, false, "AbortPolicy");
        figures.add(List.of(new Summary.PoolStatus(0, pool, 0, settings, 1, Gauges.ZERO, new Counts(totals))));
    }

    /** Each row as its label, its submissions and its series. */
    private List<String> rows() {
        return figures.rows().stream()
                .map(row -> row.label() + " " + row.totals().get(Counter.SUBMITTED) + " "
                        + row.pools().size())
                .toList();
    }

    @Test
    void aPoolThatGetsItsNameLowersNoCounterAndCountsNothingTwice() {
        status(1, "Orders.start", 3);
        status(2, "Orders.start", 1);
        status(1, "orders", 5);
        assertThat(rows()).containsExactlyInAnyOrder("Orders.start 4 1", "orders 2 1");
    }

    @Test
    void aNameThatCountedNothingGoes() {
        status(1, "Orders.start", 0);
        status(1, "orders", 5);
        assertThat(rows()).containsExactly("orders 5 1");
    }

    @Test
    void namesPastTheLimitShareOneLabel() {
        for (int series = 1; series <= PoolMetrics.MOST_NAMES + 50; series++) {
            status(series, "tenant" + series, 1);
            status(series, "tenant" + series, 2);
        }
        assertThat(rows()).hasSize(PoolMetrics.MOST_NAMES + 1).contains("(other) 100 50", "tenant1 2 1");
    }

    @Test
    void aBucketIncludesItsBound() {
        Buckets buckets = Buckets.EMPTY.plus(Durations.of(100, 101, 1000)).plus(Durations.of(400_000_000));
        ClassicHistogramBuckets classic = buckets.classic();
        assertThat(List.of(classic.getCount(0), classic.getCount(1), classic.getCount(classic.size() - 1)))
                .containsExactly(1L, 2L, 1L);
        assertThat(buckets.sumSeconds()).isEqualTo(400.001201);
    }
}
