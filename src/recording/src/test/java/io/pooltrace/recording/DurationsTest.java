package io.pooltrace.recording;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @Test
    void fewValuesAreExact() {
        Durations durations = Durations.of(1_000_001, 7, Event.UNKNOWN, 123_457, 7);

        assertThat(durations.count()).isEqualTo(4);
        assertThat(durations.sum()).isEqualTo(1_123_472);
        assertThat(durations.percentile(0)).isEqualTo(7);
        assertThat(durations.percentile(50)).isEqualTo(7);
        assertThat(durations.percentile(75)).isEqualTo(123_457);
        assertThat(durations.percentile(99)).isEqualTo(1_000_001);
        assertThat(durations.countAtMost(123_457)).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {25, 512, 513, 50_000})
    void manyValuesAreWithinOnePercentHoweverTheyWereCollected(int count) {
        long[] values = new Random(count)
                .doubles(count)
                .mapToLong(x -> (long) Math.pow(10, 9 * x))
                .toArray();
        Durations whole = Durations.of(values);
        Durations joined = Durations.EMPTY;
        for (int from = 0; from < count; from += 700) {
            joined = joined.plus(Durations.of(Arrays.copyOfRange(values, from, Math.min(count, from + 700))));
        }
        Arrays.sort(values);

        assertThat(joined).isEqualTo(whole);
        assertThat(whole.count()).isEqualTo(count);
        assertThat(whole.sum()).isEqualTo(Arrays.stream(values).sum());
        assertThat(whole.percentile(100)).isEqualTo(whole.max()).isEqualTo(values[count - 1]);
        for (int percent = 1; percent < 100; percent++) {
            long exact = values[(percent * count + 99) / 100 - 1];
            assertThat(whole.percentile(percent)).isBetween(exact, Math.min(whole.max(), exact + exact / 100));
        }
    }

    @Test
    void bucketsAreThoseOfHdrHistogram() {
        Histogram histogram = new Histogram(2);
        for (long value = 0; value < Long.MAX_VALUE / 2; value += value / 50 + 1) {
            assertThat(Durations.upperBoundOf(Durations.bucketOf(value)))
                    .isEqualTo(histogram.highestEquivalentValue(value));
        }
    }

    @Test
    void aBusyBuilderLeavesOutUnknownsAndTakesAnyValue() {
        Durations.Builder builder = new Durations.Builder();
        LongStream.range(0, 1000).forEach(builder::add);
        LongStream.of(1L << 62, Event.UNKNOWN, Long.MIN_VALUE, 3).forEach(builder::add);

        Durations durations = builder.build();

        assertThat(durations.count()).isEqualTo(1002);
        assertThat(durations.sum()).isEqualTo(499_503 + (1L << 62));
        assertThat(durations.max()).isEqualTo(1L << 62);
        assertThat(durations.countAtMost(3)).isEqualTo(5);
    }

    @Test
    void buildingStartsAgain() {
        Durations.Builder builder = new Durations.Builder();
        LongStream.range(0, 1000).forEach(builder::add);
        assertThat(builder.isEmpty()).isFalse();
        builder.build();

        assertThat(builder.isEmpty()).isTrue();
        builder.add(5);
        assertThat(builder.build()).isEqualTo(Durations.of(5));
        assertThat(builder.build()).isSameAs(Durations.EMPTY);
    }
}
