package io.pooltrace.capture.stamp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TaskIdsTest {
    private final long base = TaskIds.lastTaken();
    private final TaskIds[] threads = {new TaskIds(), new TaskIds(), new TaskIds()};

    @Test
    void quietThreadsCountTogether() {
        for (int count = 1; count <= 1000; count++) {
            assertThat(threads[count % 3].next(100L * count)).isEqualTo(base + count);
        }
    }

    @Test
    void aLoneSubmitterTakesBlocksAndYetLeavesNoGaps() {
        for (int count = 1; count <= 9500; count++) {
            assertThat(threads[0].next(count / 1000 * 5000L)).isEqualTo(base + count);
        }

        assertThat(TaskIds.lastTaken()).isGreaterThan(base + 9500);
    }

    @Test
    void anOldBlockIsNotUsedAfterLaterIds() {
        for (int count = 0; count < 500; count++) {
            threads[0].next(0);
        }
        long other = threads[1].next(5000);

        assertThat(threads[0].next(5001)).isGreaterThan(other);
    }

    @Test
    void noIdIsGivenTwice() {
        Random random = new Random(1);
        Set<Long> ids = new HashSet<>();
        long micros = 0;
        int given = 0;
        for (int burst = 0; burst < 500; burst++) {
            TaskIds thread = threads[random.nextInt(3)];
            micros += random.nextInt(1500);
            for (int left = random.nextInt(300); left > 0; left--, given++) {
                ids.add(thread.next(micros));
            }
        }

        assertThat(ids.size()).isEqualTo(given);
    }
}
