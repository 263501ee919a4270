package io.pooltrace.recording;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Stable sorting for code that runs in the application's JVM. The JDK's first sort of objects reads
 * {@code java.util.Arrays.useLegacyMergeSort} for good, and an application may set that after its first pool.
 */
public final class Order {
    private Order() {}

    public static <T> List<T> sorted(Collection<? extends T> items, Comparator<? super T> order) {
        Map<T, List<T>> ties = new TreeMap<>(order);
        for (T item : items) {
            // No lambda: the recorder sorts while the application starts, and the first one is slow to link.
            List<T> alone = new ArrayList<>(1);
            List<T> earlier = ties.putIfAbsent(item, alone);
            (earlier == null ? alone : earlier).add(item);
        }
        List<T> ordered = new ArrayList<>(items.size());
        for (List<T> tie : ties.values()) {
            ordered.addAll(tie);
        }
        return ordered;
    }

    /** Allocates before it changes anything, so that a full heap leaves the list as it was. */
    public static <T> void sort(List<T> items, Comparator<? super T> order) {
        List<T> ordered = sorted(items, order);
        for (int i = 0; i < ordered.size(); i++) {
            items.set(i, ordered.get(i));
        }
    }
}
