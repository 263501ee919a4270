package io.pooltrace.recorder.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.analysis.RunHistory;
import io.pooltrace.analysis.findings.Finding;
import io.pooltrace.capture.model.ExecutorKind;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.RunInfo;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Summary.PoolStatus;
import io.pooltrace.recording.Summary.Window;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LiveFindingsTest {
    private static final long SECOND = 1_000_000;
    private static final RunInfo RUN = new RunInfo(0, "host", 1, "Main", "17", "0", "UTC", 2, false);
    private static final Settings SETTINGS = new Settings(2, 2, 0, false, "AbortPolicy");

    private final LiveFindings live = new LiveFindings(RUN, true);
    private final List<String> notices = new ArrayList<>();
    private Counts totals = Counts.ZERO;
    private long now;

    private final Monitor.Reports reports = new Monitor.Reports() {
        @Override
        public void summary(Summary summary) {}

        @Override
        public void notice(PoolInfo pool, boolean warning, String text) {
            notices.add(text);
        }

        @Override
        public void incident(long time) {}
    };

    private static List<Summary> second(int series, long end, Counts counts, Counts totals) {
        PoolInfo pool =
                new PoolInfo(series, series, "orders", null, null, "Pool", "Queue", 10, ExecutorKind.THREAD_POOL, null);
        Gauges full = new Gauges(2, 2, 10);
        return List.of(
                new PoolStatus(end, pool, 0, SETTINGS, 1, full, totals),
                new Window(
                        end - SECOND,
                        end,
                        series,
                        SETTINGS,
                        counts,
                        full,
                        full,
                        0,
                        0,
                        Durations.EMPTY,
                        Durations.EMPTY,
                        List.of(),
                        List.of(),
                        List.of()));
    }

    private void pass(int seconds, long rejectedASecond) {
        long[] counts = new long[Counts.SIZE];
        counts[Counter.SUBMITTED.ordinal()] = 100;
        counts[Counter.REJECTED.ordinal()] = rejectedASecond;
        for (int i = 0; i < seconds; i++) {
            now += SECOND;
            totals = totals.plus(new Counts(counts));
            live.tick(
                    new Monitor.Tick(now, 0, null, second(1, now, new Counts(counts), totals), List.of(), false),
                    reports);
        }
    }

    @Test
    void troubleIsSaidOnceWhileItLastsAndAgainWhenItReturns() {
        pass(10, 0);
        assertThat(notices).isEmpty();

        pass(300, 1);
        assertThat(notices).singleElement().asString().startsWith("warning saturated: orders rejected 1 task ");
        assertThat(live.open()).extracting(Finding::id).containsExactly("saturated");

        pass(600, 0);
        assertThat(live.open()).isEmpty();

        pass(15, 1);
        assertThat(notices).hasSize(2);
    }

    @Test
    void troubleThatComesAndGoesIsSaidEverMoreRarely() {
        for (int round = 0; round < 40; round++) {
            pass(1, 1);
            pass(29, 0);
        }

        assertThat(notices).hasSizeBetween(3, 12);
    }

    @Test
    void twoThousandPoolsKeepAboutAWindowEach() {
        RecentHistory recent = new RecentHistory();
        for (long end = SECOND; end <= 100 * SECOND; end += SECOND) {
            for (int series = 1; series <= 2_000; series++) {
                for (Summary summary : second(series, end, Counts.ZERO, Counts.ZERO)) {
                    recent.add(summary, series == 7);
                }
            }
            recent.forget(end);
        }
        RunHistory history = recent.asHistory(RUN, 100 * SECOND);

        assertThat(history.series(7).windows()).hasSize(60);
        assertThat(history.series().stream()
                        .mapToInt(series -> series.windows().size())
                        .sum())
                .isEqualTo(2_059);
    }
}
