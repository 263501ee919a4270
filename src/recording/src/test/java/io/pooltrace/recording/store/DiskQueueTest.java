package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.Samples.MB;
import static io.pooltrace.recording.store.Samples.POOL;
import static io.pooltrace.recording.store.Samples.START;
import static io.pooltrace.recording.store.Samples.pool;
import static io.pooltrace.recording.store.Samples.status;
import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.recording.Event;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Summary.Milestone;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DiskQueueTest {
    private final DiskQueue queue = new DiskQueue(new Thread(), MB);

    private List<Summary> take() {
        List<Summary> taken = new ArrayList<>();
        queue.moveSummariesTo(taken);
        return taken;
    }

    @Test
    void theCapIsASixtyFourthOfTheHeapWithinLimits() {
        assertThat(DiskQueue.capFor(16 * MB)).isEqualTo(4 * MB);
        assertThat(DiskQueue.capFor(1024 * MB)).isEqualTo(16 * MB);
        assertThat(DiskQueue.capFor(Long.MAX_VALUE)).isEqualTo(32 * MB);
    }

    @Test
    void longTextsFillTheirShelfAndSpareTheOthers() {
        for (int i = 0; i < 100; i++) {
            queue.add(new Milestone(new Event.Notice(START, null, false, "x".repeat(100_000))));
        }
        Milestone loss = new Milestone(new Event.EventsLost(START, 1));
        queue.add(loss);

        assertThat(take()).hasSize(22).endsWith(loss);
    }

    @Test
    void summariesWithKeysAreCappedButStillReplaceTheirPredecessors() {
        for (int id = 1; id <= 10_000; id++) {
            queue.add(status(START, pool(id), 1));
        }
        queue.add(status(START + 1, POOL, 2));
        Summary end = new Summary.RunEnd(START + 1, Summary.Ending.EXITED);
        queue.add(end);

        assertThat(queue.hasRefused()).isTrue();
        assertThat(take()).hasSizeBetween(1500, 2500).contains(status(START + 1, POOL, 2), end);
    }
}
