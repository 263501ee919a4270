package io.pooltrace.analysis.whatif;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers task ids in the order they are added, and finds an id's number, at four bytes a task. Ids may have gaps and come
 * in any order. It is fast as long as they mostly rise, so that few pages cover any one id.
 *
 * <p>The newest ids are in a hash table. When that is full they are sorted and packed into a page.
 */
final class TaskIndex {
    static final int ABSENT = -1;

    private static final int PAGE_BITS = 15;
    private static final int PAGE_SIZE = 1 << PAGE_BITS;
    private static final int SLOT_BITS = PAGE_BITS + 1;

    private final List<Page> pages = new ArrayList<>();
    private final long[] newest = new long[PAGE_SIZE];

    /** Open addressing. A slot holds a position in {@link #newest} plus one, or 0 if it is free. */
    private final char[] slots = new char[1 << SLOT_BITS];

    private int newestCount;
    private long highest = Long.MIN_VALUE;

    /** The id must not have been added before. */
    void add(long id) {
        if (newestCount == PAGE_SIZE) {
            pack();
        }
        int slot = slotOf(id);
        newest[newestCount++] = id;
        slots[slot] = (char) newestCount;
        highest = Math.max(highest, id);
    }

    int indexOf(long id) {
        if (id > highest) {
            return ABSENT;
        }
        int position = slots[slotOf(id)] - 1;
        if (position >= 0) {
            return pages.size() * PAGE_SIZE + position;
        }
        for (int page = firstPageReaching(id); page < pages.size() && pages.get(page).lowestFromHere <= id; page++) {
            position = pages.get(page).positionOf(id);
            if (position >= 0) {
                return page * PAGE_SIZE + position;
            }
        }
        return ABSENT;
    }

    /** Where the id is, or the free slot where it belongs. */
    private int slotOf(long id) {
        int slot = hash(id, SLOT_BITS);
        while (slots[slot] != 0 && newest[slots[slot] - 1] != id) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    /** Spreads ids over that many bits. Their own low bits repeat, since threads take ids in blocks. */
    static int hash(long id, int bits) {
        return (int) ((id * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - bits));
    }

    private int firstPageReaching(long id) {
        int low = 0;
        int high = pages.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (pages.get(middle).highestUpToHere < id) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void pack() {
        Page page = new Page(newest, highest);
        for (int i = pages.size() - 1; i >= 0 && pages.get(i).lowestFromHere > page.lowest; i--) {
            pages.get(i).lowestFromHere = page.lowest;
        }
        pages.add(page);
        Arrays.fill(slots, (char) 0);
        newestCount = 0;
    }

    /** Sorted ids as offsets from the lowest. Each keeps 16 bits, and those that agree in the rest form a group. */
    private static final class Page {
        final long lowest;

        // Over this page and all before it, and over this page and all after it.
        final long highestUpToHere;
        long lowestFromHere;

        private final char[] lowBits = new char[PAGE_SIZE];
        private final char[] positions = new char[PAGE_SIZE];
        private final int[] groupBits;
        private final char[] groupStarts;

        /** Overwrites {@code ids}. */
        Page(long[] ids, long highestUpToHere) {
            this.highestUpToHere = highestUpToHere;
            lowest = Arrays.stream(ids).min().orElseThrow();
            lowestFromHere = lowest;
            for (int i = 0; i < PAGE_SIZE; i++) {
                ids[i] = (ids[i] - lowest) << PAGE_BITS | i;
            }
            Arrays.sort(ids);
            int groups = 0;
            for (int i = 0; i < PAGE_SIZE; i++) {
                groups += startsGroup(ids, i) ? 1 : 0;
            }
            groupBits = new int[groups];
            groupStarts = new char[groups + 1];
            int group = 0;
            for (int i = 0; i < PAGE_SIZE; i++) {
                if (startsGroup(ids, i)) {
                    groupBits[group] = groupOf(ids[i] >> PAGE_BITS);
                    groupStarts[group++] = (char) i;
                }
                lowBits[i] = (char) (ids[i] >> PAGE_BITS);
                positions[i] = (char) (ids[i] & (PAGE_SIZE - 1));
            }
            groupStarts[groups] = PAGE_SIZE;
        }

        private static boolean startsGroup(long[] sorted, int i) {
            return i == 0 || groupOf(sorted[i] >> PAGE_BITS) != groupOf(sorted[i - 1] >> PAGE_BITS);
        }

        private static int groupOf(long offset) {
            return (int) (offset >> Character.SIZE);
        }

        int positionOf(long id) {
            int group = Arrays.binarySearch(groupBits, groupOf(id - lowest));
            if (group < 0) {
                return ABSENT;
            }
            char bits = (char) (id - lowest);
            int from = groupStarts[group];
            int to = Math.min(groupStarts[group + 1], from + bits + 1);
            // The last place that it can have is its place if the ids have no gaps.
            int at = lowBits[to - 1] == bits ? to - 1 : Arrays.binarySearch(lowBits, from, to, bits);
            return at < 0 ? ABSENT : positions[at];
        }
    }
}
