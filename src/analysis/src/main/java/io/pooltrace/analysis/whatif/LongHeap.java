package io.pooltrace.analysis.whatif;

import java.util.Arrays;

/** A priority queue of longs, least first. The JDK's would box a value or two for every task replayed. */
final class LongHeap {
    private long[] values = new long[16];
    private int size;

    /** The greatest long if it is empty. */
    long least() {
        return size == 0 ? Long.MAX_VALUE : values[0];
    }

    void add(long value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, 2 * size);
        }
        int at = size++;
        while (at > 0 && values[(at - 1) / 2] > value) {
            values[at] = values[(at - 1) / 2];
            at = (at - 1) / 2;
        }
        values[at] = value;
    }

    void removeLeast() {
        long value = values[--size];
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            if (child + 1 < size && values[child + 1] < values[child]) {
                child++;
            }
            if (values[child] >= value) {
                break;
            }
            values[at] = values[child];
            at = child;
        }
        values[at] = value;
    }
}
