package io.pooltrace.analysis.whatif;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A growing list of longs that nearly all fit an int, at four bytes each. Growing never copies the values. */
final class CompactLongList {
    private static final int PAGE_BITS = 14;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;

    /** A cell below this holds a position in {@link #large}, counted from the least int. */
    private static final int LEAST_DIRECT = Integer.MIN_VALUE / 2;

    private final List<Long> large = new ArrayList<>();
    private int[][] pages = new int[4][];
    private int size;

    int size() {
        return size;
    }

    void add(long value) {
        int page = size >> PAGE_BITS;
        if ((size & PAGE_MASK) == 0) {
            if (page == pages.length) {
                pages = Arrays.copyOf(pages, 2 * page);
            }
            pages[page] = new int[PAGE_MASK + 1];
        }
        set(size++, value);
    }

    void set(int index, long value) {
        int cell = (int) value;
        if (cell != value || cell < LEAST_DIRECT) {
            cell = Integer.MIN_VALUE + large.size();
            large.add(value);
        }
        pages[index >> PAGE_BITS][index & PAGE_MASK] = cell;
    }

    long get(int index) {
        int cell = pages[index >> PAGE_BITS][index & PAGE_MASK];
        return cell >= LEAST_DIRECT ? cell : large.get(cell - Integer.MIN_VALUE);
    }
}
