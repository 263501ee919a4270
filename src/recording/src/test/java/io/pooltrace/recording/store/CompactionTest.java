package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.Samples.MB;
import static io.pooltrace.recording.store.Samples.POOL;
import static io.pooltrace.recording.store.Samples.SECOND;
import static io.pooltrace.recording.store.Samples.SETTINGS;
import static io.pooltrace.recording.store.Samples.START;
import static io.pooltrace.recording.store.Samples.bytesIn;
import static io.pooltrace.recording.store.Samples.info;
import static io.pooltrace.recording.store.Samples.only;
import static io.pooltrace.recording.store.Samples.pool;
import static io.pooltrace.recording.store.Samples.status;
import static io.pooltrace.recording.store.Samples.tasks;
import static io.pooltrace.recording.store.Samples.window;
import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventType;
import io.pooltrace.recording.Evidence.JvmLoad;
import io.pooltrace.recording.Evidence.WorkerSample;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Summary.Milestone;
import io.pooltrace.recording.Summary.PoolStatus;
import io.pooltrace.recording.Summary.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives the summary file as the disk thread does, so that nothing merges for want of time. */
class CompactionTest {
    @TempDir
    Path dir;

    private final DiskQueue diskQueue = new DiskQueue(new Thread(), 4 * MB);
    private final Random random = new Random(3);
    private RunFolder folder;
    private SummaryFile file;
    private long peakBytes;

    private void open(long maxBytes) throws IOException {
        folder = new RunFolder(dir, info(START));
        folder.create();
        file = new SummaryFile(
                folder, new Header(Header.SUMMARIES, info(START), maxBytes, 0, Span.ALL, RunState.LIVE), diskQueue);
    }

    private void work() throws IOException {
        while (file.work(false)) {
            peakBytes = Math.max(peakBytes, bytesIn(folder.file().toPath()));
        }
    }

    private List<Summary> read() throws IOException {
        file.close();
        Recording run = Recording.open(dir);
        List<Summary> summaries = run.summaries();
        assertThat(run.damage()).isEmpty();
        return summaries;
    }

    private Window windowOf(long end, int series, int tasks) {
        Durations durations = Durations.of(random.longs(tasks, 0, 30_000).toArray());
        return window(end, series, durations, durations);
    }

    private static long submitted(List<Window> windows) {
        return windows.stream()
                .mapToLong(window -> window.counts().get(Counter.SUBMITTED))
                .sum();
    }

    @Test
    void oldWindowsCoarsenWhileSumsAndIncidentsStay() throws IOException {
        open(MB);
        int seconds = 5 * 3600;
        long incident = START + 1000 * SECOND;
        diskQueue.add(new KeptSpan(new Span(incident, incident + 30 * SECOND), incident));
        for (int second = 1; second <= seconds; second++) {
            diskQueue.add(status(START + second * SECOND, POOL, second));
            diskQueue.add(windowOf(START + second * SECOND, 1, 2));
            if (second % 20 == 0) {
                work();
            }
        }

        List<Summary> summaries = read();
        List<Window> windows = only(Window.class, summaries);
        assertThat(peakBytes).isBetween(Shares.summaryBytes(MB) / 3, Shares.summaryBytes(MB));
        assertThat(only(PoolStatus.class, summaries)).containsExactly(status(START + seconds * SECOND, POOL, seconds));
        assertThat(submitted(windows)).isEqualTo(2 * seconds);
        assertThat(windows)
                .extracting(window -> (window.time() - window.start()) / SECOND)
                .contains(3600L, 60L)
                .endsWith(1L);
        assertThat(windows)
                .filteredOn(window -> window.start() >= incident && window.time() <= incident + 30 * SECOND)
                .hasSize(30);
        for (int i = 1; i < windows.size(); i++) {
            assertThat(windows.get(i).start()).isEqualTo(windows.get(i - 1).time());
        }
    }

    @Test
    void aLongRunKeepsTheFirstAndLatestEvidenceAndTheJvmsSums() throws IOException {
        open(MB);
        int seconds = 40_000;
        WorkerSample deadlock = EvidenceCodecTest.sample(START + seconds / 2 * SECOND, Samples.pool(2), true);
        for (int second = 1; second <= seconds; second++) {
            long time = START + second * SECOND;
            diskQueue.add(new JvmLoad(time - SECOND, time, 1, 500, 9000, 2, 10, 1, 70));
            diskQueue.add(
                    second % 10 == 0
                            ? new WorkerSample(START, time, POOL, 0, 0, 0, List.of())
                            : EvidenceCodecTest.sample(time, POOL, false));
            if (time == deadlock.time()) {
                diskQueue.add(deadlock);
            }
            if (second % 20 == 0) {
                work();
            }
        }

        List<Summary> summaries = read();
        List<WorkerSample> samples = only(WorkerSample.class, summaries);
        List<JvmLoad> loads = only(JvmLoad.class, summaries);
        assertThat(peakBytes).isLessThan(Shares.summaryBytes(MB));
        assertThat(samples).contains(deadlock).hasSizeLessThan(seconds / 10);
        assertThat(samples).extracting(WorkerSample::time).contains(START + SECOND, START + seconds * SECOND);
        List<WorkerSample> ofPool =
                samples.stream().filter(sample -> sample.pool().equals(POOL)).toList();
        for (int i = 1; i < ofPool.size(); i++) {
            if (!ofPool.get(i - 1).groups().isEmpty()) {
                assertThat(ofPool.get(i).time() - ofPool.get(i - 1).time()).isLessThan(10 * SECOND);
            }
        }
        assertThat(loads).hasSizeLessThan(seconds / 10);
        assertThat(loads.stream().mapToLong(JvmLoad::gcPauseMicros).sum()).isEqualTo(500L * seconds);
    }

    @Test
    void windowsThatAreDaysApartStillFit() throws IOException {
        open(MB);
        for (int i = 1; i <= 8000; i++) {
            diskQueue.add(windowOf(START + i * 100_000 * SECOND, 1 + i % 5, 1));
            work();
        }

        assertThat(submitted(only(Window.class, read()))).isEqualTo(8000);
        assertThat(peakBytes).isLessThan(Shares.summaryBytes(MB));
    }

    @Test
    void thousandsOfSeriesKeepTheirTotalsAndBorrowTheRoom() throws IOException {
        open(2 * MB);
        List<PoolInfo> pools =
                LongStream.rangeClosed(1, 4000).mapToObj(id -> pool((int) id)).toList();
        for (int second = 1; second <= 5; second++) {
            for (PoolInfo pool : pools) {
                diskQueue.add(status(START + second * SECOND, pool, second));
                diskQueue.add(windowOf(START + second * SECOND, pool.series(), 3));
            }
            work();
        }

        List<Summary> summaries = read();
        assertThat(only(PoolStatus.class, summaries))
                .hasSize(4000)
                .allMatch(status -> status.totals().equals(tasks(5)));
        assertThat(submitted(only(Window.class, summaries))).isEqualTo(4000 * 5 * 3);
        assertThat(peakBytes).isLessThan(Shares.summaryBytes(2 * MB) + file.borrowedBytes());
    }

    @Test
    void aFloodOfMilestonesKeepsItsEndsAndSparesNotices() throws IOException {
        open(MB);
        Milestone notice = new Milestone(new Event.Notice(START + 15_000, null, true, "deadlock"));
        for (int i = 1; i <= 30_000; i++) {
            diskQueue.add(
                    i == 15_000
                            ? notice
                            : new Milestone(new Event.PoolChanged(
                                    START + i, EventType.POOL_CREATED, pool(i), "main", SETTINGS, null, null)));
            if (i % 500 == 0) {
                work();
            }
        }

        List<Summary> summaries = read();
        assertThat(summaries)
                .contains(notice)
                .extracting(Summary::time)
                .startsWith(START + 1)
                .endsWith(START + 30_000);
        assertThat(peakBytes).isLessThan(Shares.summaryBytes(MB));
    }
}
