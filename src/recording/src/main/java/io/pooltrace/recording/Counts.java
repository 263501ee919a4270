package io.pooltrace.recording;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A value for every {@link Counter}. Immutable. */
public final class Counts {
    public static final int SIZE = Counter.values().length;
    public static final Counts ZERO = new Counts(new long[SIZE]);

    private final long[] values;

    /** Copies {@code values}, which are indexed by the counters' ordinals. */
    public Counts(long[] values) {
        this.values = Arrays.copyOf(values, SIZE);
    }

    public long get(Counter counter) {
        return values[counter.ordinal()];
    }

    public Counts plus(Counts other) {
        return combine(other, 1);
    }

    public Counts minus(Counts other) {
        return combine(other, -1);
    }

    private Counts combine(Counts other, int sign) {
        Counts result = new Counts(values);
        for (int i = 0; i < SIZE; i++) {
            result.values[i] += sign * other.values[i];
        }
        return result;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Counts counts && Arrays.equals(values, counts.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    @Override
    public String toString() {
        return Arrays.toString(values);
    }
}
