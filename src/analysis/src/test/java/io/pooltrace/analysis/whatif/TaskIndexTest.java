package io.pooltrace.analysis.whatif;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskIndexTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "2, 3000", "2, 150000", "70001, 3000", "100000000, 50"})
    void findsEveryIdAndNoOther(long step, int disorder) {
        long[] ids = IntStream.range(0, 200_000)
                .mapToLong(i -> 5_000_000_000L + i * step)
                .toArray();
        SplittableRandom random = new SplittableRandom(3);
        for (int i = 0; i < ids.length; i++) {
            int other = Math.min(ids.length - 1, i + random.nextInt(disorder));
            long id = ids[i];
            ids[i] = ids[other];
            ids[other] = id;
        }
        TaskIndex index = new TaskIndex();
        long foundTooSoon = 0;
        for (long id : ids) {
            foundTooSoon += index.indexOf(id) == TaskIndex.ABSENT ? 0 : 1;
            index.add(id);
        }

        assertThat(foundTooSoon).isZero();
        assertThat(IntStream.range(0, ids.length)
                        .filter(i -> index.indexOf(ids[i]) != i)
                        .count())
                .isZero();
        assertThat(IntStream.range(0, ids.length)
                        .filter(i -> index.indexOf(ids[i] + 1) != TaskIndex.ABSENT)
                        .count())
                .isEqualTo(step == 1 ? ids.length - 1 : 0);
        assertThat(index.indexOf(0)).isEqualTo(TaskIndex.ABSENT);
    }
}
