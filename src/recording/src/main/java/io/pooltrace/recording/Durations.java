package io.pooltrace.recording;

import io.pooltrace.capture.base.NotInlined;
import java.util.Arrays;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;
import org.jspecify.annotations.Nullable;

/**
 * A distribution of durations. Immutable. Count, sum and max are exact. Up to {@link #EXACT_LIMIT} distinct values are
 * kept as they are; more are rounded up to HdrHistogram's buckets at two significant digits, so by under 1%.
 */
public final class Durations {
    public static final int EXACT_LIMIT = 24;
    public static final Durations EMPTY = new Durations(new long[0], new long[0], 0);

    /** A bucket keeps this many leading bits of a value, which is HdrHistogram's layout for two digits. */
    private static final int BUCKET_BITS = 8;

    private static final int BUCKETS_PER_DOUBLING = 1 << (BUCKET_BITS - 1);

    /** Ascending. The last is the exact maximum. */
    private final long[] values;

    private final long[] counts;
    private final long count;
    private final long sum;

    private Durations(long[] values, long[] counts, long sum) {
        this.values = values;
        this.counts = counts;
        this.sum = sum;
        long total = 0;
        for (long each : counts) {
            total += each;
        }
        this.count = total;
    }

    public static Durations of(long... durations) {
        Builder builder = new Builder();
        for (long duration : durations) {
            builder.add(duration);
        }
        return builder.build();
    }

    /**
     * From the first {@code size} buckets, in ascending order, the last of which is the maximum. It takes over both
     * arrays.
     */
    public static Durations ofBuckets(long[] values, long[] counts, int size, long sum) {
        int distinct = joinEqual(values, counts, size);
        if (distinct > EXACT_LIMIT) {
            long max = values[distinct - 1];
            for (int i = 0; i < distinct; i++) {
                values[i] = Math.min(max, upperBoundOf(bucketOf(values[i])));
            }
            distinct = joinEqual(values, counts, distinct);
        }
        return distinct == 0
                ? EMPTY
                : new Durations(Arrays.copyOf(values, distinct), Arrays.copyOf(counts, distinct), sum);
    }

    private static int joinEqual(long[] values, long[] counts, int size) {
        int distinct = 0;
        for (int i = 0; i < size; i++) {
            if (distinct > 0 && values[distinct - 1] == values[i]) {
                counts[distinct - 1] += counts[i];
            } else {
                values[distinct] = values[i];
                counts[distinct++] = counts[i];
            }
        }
        return distinct;
    }

    /** The number of the bucket that a value rounds into. */
    public static int bucketOf(long value) {
        int shift = Math.max(0, Long.SIZE - BUCKET_BITS - Long.numberOfLeadingZeros(value));
        return shift * BUCKETS_PER_DOUBLING + (int) (value >>> shift);
    }

    public static long upperBoundOf(int bucket) {
        int shift = Math.max(0, bucket / BUCKETS_PER_DOUBLING - 1);
        return ((bucket - (long) shift * BUCKETS_PER_DOUBLING + 1) << shift) - 1;
    }

    public long count() {
        return count;
    }

    public long sum() {
        return sum;
    }

    /** 0 if empty. */
    public long max() {
        return values.length == 0 ? 0 : values[values.length - 1];
    }

    /** The least value that {@code percent} (0 to 100) of the durations do not exceed; 0 if empty. */
    public long percentile(double percent) {
        long rank = (long) Math.ceil(Math.nextDown(percent) * count / 100);
        long seen = 0;
        for (int i = 0; i < values.length; i++) {
            seen += counts[i];
            if (seen >= rank) {
                return values[i];
            }
        }
        return max();
    }

    /** How many buckets hold something. They are in ascending order. */
    public int buckets() {
        return values.length;
    }

    /** No duration in the bucket is longer than this. */
    public long valueAt(int index) {
        return values[index];
    }

    public long countAt(int index) {
        return counts[index];
    }

    public long countAtMost(long value) {
        long total = 0;
        for (int i = 0; i < values.length && values[i] <= value; i++) {
            total += counts[i];
        }
        return total;
    }

    public Durations plus(Durations other) {
        if (values.length == 0 || other.values.length == 0) {
            return values.length == 0 ? other : this;
        }
        int size = values.length + other.values.length;
        long[] mergedValues = new long[size];
        long[] mergedCounts = new long[size];
        int mine = 0;
        int theirs = 0;
        for (int i = 0; i < size; i++) {
            if (theirs == other.values.length || (mine < values.length && values[mine] <= other.values[theirs])) {
                mergedValues[i] = values[mine];
                mergedCounts[i] = counts[mine++];
            } else {
                mergedValues[i] = other.values[theirs];
                mergedCounts[i] = other.counts[theirs++];
            }
        }
        return ofBuckets(mergedValues, mergedCounts, size, sum + other.sum);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Durations that
                && sum == that.sum
                && Arrays.equals(values, that.values)
                && Arrays.equals(counts, that.counts);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(values) + Arrays.hashCode(counts);
    }

    @Override
    public String toString() {
        return "Durations[count=" + count + ", sum=" + sum + ", p50=" + percentile(50) + ", max=" + max() + "]";
    }

    /** Collects durations on one thread. It holds no memory while empty, and a histogram only while busy. */
    public static final class Builder {
        private static final int RAW_LIMIT = 512;
        private static final long[] NONE = new long[0];

        private long[] raw = NONE;
        private int size;
        private long sum;
        private @Nullable Spill spill;

        /** A negative duration, which means unknown, is left out. */
        public void add(long duration) {
            if (duration < 0) {
                return;
            }
            sum += duration;
            if (spill != null) {
                spill.add(duration);
            } else if (size < raw.length) {
                raw[size++] = duration;
            } else {
                grow(duration);
            }
        }

        @NotInlined
        public void addAll(long[] durations, int count) {
            for (int i = 0; i < count; i++) {
                add(durations[i]);
            }
        }

        @NotInlined
        private void grow(long duration) {
            if (size < RAW_LIMIT) {
                raw = Arrays.copyOf(raw, Math.max(8, size * 4));
                raw[size++] = duration;
                return;
            }
            spill = new Spill();
            for (long earlier : raw) {
                spill.add(earlier);
            }
            spill.add(duration);
            raw = NONE;
        }

        public boolean isEmpty() {
            return size == 0;
        }

        /** Returns what was added, and starts again. */
        public Durations build() {
            Durations built = EMPTY;
            if (spill != null) {
                built = spill.build(sum);
            } else if (size > 0) {
                Arrays.sort(raw, 0, size);
                long[] ones = new long[size];
                Arrays.fill(ones, 1);
                built = ofBuckets(raw, ones, size, sum);
            }
            raw = NONE;
            size = 0;
            sum = 0;
            spill = null;
            return built;
        }
    }

    /** A class of its own, so that a program with few tasks never loads HdrHistogram. */
    private static final class Spill {
        private final Histogram histogram = new Histogram(2);
        private long max;

        // Recording into the histogram is dear, so most values reach it in bulk: short ones from a table, and
        // long ones while they stay in one bucket, as the waits of neighbours in a queue do.
        private final int[] shortOnes = new int[64];
        private long bucketFrom = 1;
        private long bucketTo;
        private long inBucket;

        void add(long duration) {
            max = Math.max(max, duration);
            if (duration < shortOnes.length) {
                shortOnes[(int) duration]++;
            } else if (duration >= bucketFrom && duration <= bucketTo) {
                inBucket++;
            } else {
                changeBucket(duration);
            }
        }

        @NotInlined
        private void changeBucket(long duration) {
            if (inBucket > 0) {
                histogram.recordValueWithCount(bucketFrom, inBucket);
            }
            bucketFrom = histogram.lowestEquivalentValue(duration);
            bucketTo = bucketFrom + histogram.sizeOfEquivalentValueRange(duration) - 1;
            inBucket = 1;
        }

        Durations build(long sum) {
            changeBucket(0);
            for (int duration = 0; duration < shortOnes.length; duration++) {
                if (shortOnes[duration] > 0) {
                    histogram.recordValueWithCount(duration, shortOnes[duration]);
                }
            }
            long[] values = new long[bucketOf(max) + 1];
            long[] counts = new long[values.length];
            int size = 0;
            for (HistogramIterationValue bucket : histogram.recordedValues()) {
                values[size] = Math.min(max, bucket.getValueIteratedTo());
                counts[size++] = bucket.getCountAtValueIteratedTo();
            }
            return ofBuckets(values, counts, size, sum);
        }
    }
}
