package io.pooltrace.recording.store;

import io.pooltrace.recording.Durations;

/** Writes a few durations as exact values, and many as bucket numbers, each as its distance from the one before. */
public final class DurationsCodec {
    private static final int MAX_BUCKET = Durations.bucketOf(Long.MAX_VALUE);

    private DurationsCodec() {}

    static void write(BitWriter out, Durations durations) {
        int size = durations.buckets();
        out.number(size);
        if (size == 0) {
            return;
        }
        out.amount(durations.sum());
        out.amount(durations.max());
        boolean rounded = size > Durations.EXACT_LIMIT;
        long previous = -1;
        for (int i = 0; i < size - 1; i++) {
            long place = rounded ? Durations.bucketOf(durations.valueAt(i)) : durations.valueAt(i);
            if (rounded) {
                out.number(place - previous - 1);
            } else {
                out.amount(place - previous - 1);
            }
            previous = place;
        }
        for (int i = 0; i < size; i++) {
            out.number(durations.countAt(i) - 1);
        }
    }

    public static Durations read(BitReader in) throws DamageException {
        int size = in.numberUpTo(Math.min(MAX_BUCKET + 1, in.remainingBits()), "histogram");
        if (size == 0) {
            return Durations.EMPTY;
        }
        long sum = in.amount();
        long[] values = new long[size];
        values[size - 1] = in.amount();
        boolean rounded = size > Durations.EXACT_LIMIT;
        long place = -1;
        for (int i = 0; i < size - 1; i++) {
            place += 1 + (rounded ? in.numberUpTo(MAX_BUCKET - 1 - (int) place, "histogram") : in.amount());
            values[i] = rounded ? Durations.upperBoundOf((int) place) : place;
        }
        long[] counts = new long[size];
        for (int i = 0; i < size; i++) {
            counts[i] = in.number() + 1;
            if (counts[i] <= 0 || values[i] <= (i == 0 ? -1 : values[i - 1])) {
                throw DamageException.invalid("histogram");
            }
        }
        return Durations.ofBuckets(values, counts, size, sum);
    }
}
