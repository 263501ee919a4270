package io.pooltrace.cli;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** A set of task ids, at a bit for each id in the ranges that it touches. Ids do not come in order. */
public final class TaskIdSet {
    private static final int PAGE_BITS = 14;

    private final Map<Long, BitSet> pages = new HashMap<>();

    /** Returns whether it is new. */
    public boolean add(long id) {
        BitSet page = pages.computeIfAbsent(id >> PAGE_BITS, key -> new BitSet());
        boolean isNew = !page.get(bit(id));
        page.set(bit(id));
        return isNew;
    }

    public boolean contains(long id) {
        BitSet page = pages.isEmpty() ? null : pages.get(id >> PAGE_BITS);
        return page != null && page.get(bit(id));
    }

    private static int bit(long id) {
        return (int) id & ((1 << PAGE_BITS) - 1);
    }
}
