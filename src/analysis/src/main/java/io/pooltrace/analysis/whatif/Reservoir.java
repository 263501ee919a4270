package io.pooltrace.analysis.whatif;

import java.util.Arrays;
import java.util.SplittableRandom;

/** An even sample of any number of values. The same values always give the same sample. */
final class Reservoir {
    private static final int SIZE = 1 << 13;

    private final SplittableRandom random = new SplittableRandom(1);
    private long[] values = new long[16];
    private long seen;

    void add(long value) {
        long place = ++seen <= SIZE ? seen - 1 : (long) (random.nextDouble() * (double) seen);
        if (place < SIZE) {
            if (place == values.length) {
                values = Arrays.copyOf(values, 2 * values.length);
            }
            values[(int) place] = value;
        }
    }

    int size() {
        return (int) Math.min(SIZE, seen);
    }

    long get(int index) {
        return values[index];
    }
}
