package io.pooltrace.recorder.metrics;

import io.pooltrace.recording.Durations;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import java.util.Arrays;

/** An immutable histogram with the few fixed bounds that Prometheus needs. */
final class Buckets {
    private static final double MICROS_A_SECOND = 1e6;
    private static final double[] BOUNDS_SECONDS = {
        0.0001, 0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, Double.POSITIVE_INFINITY
    };

    static final Buckets EMPTY = new Buckets(new long[BOUNDS_SECONDS.length], 0);

    private final long[] counts;
    private final double sumMicros;

    private Buckets(long[] counts, double sumMicros) {
        this.counts = counts;
        this.sumMicros = sumMicros;
    }

    Buckets plus(Durations micros) {
        long[] more = Arrays.copyOf(counts, counts.length);
        int bucket = 0;
        for (int i = 0; i < micros.buckets(); i++) {
            while (micros.valueAt(i) / MICROS_A_SECOND > BOUNDS_SECONDS[bucket]) {
                bucket++;
            }
            more[bucket] += micros.countAt(i);
        }
        return new Buckets(more, sumMicros + micros.sum());
    }

    ClassicHistogramBuckets classic() {
        return ClassicHistogramBuckets.of(BOUNDS_SECONDS, counts);
    }

    double sumSeconds() {
        return sumMicros / MICROS_A_SECOND;
    }
}
