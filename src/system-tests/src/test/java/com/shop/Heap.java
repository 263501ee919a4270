package com.shop;

import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;

/** Measures what the JVM holds on to. The fixtures that use it hold next to nothing themselves. */
final class Heap {
    private static final List<WeakReference<Object>> WATCHED = new CopyOnWriteArrayList<>();
    private static long peakBytes;

    private Heap() {}

    /** Expects the object to be garbage by the time of {@link #report}. */
    static <T> T watch(T object) {
        WATCHED.add(new WeakReference<>(object));
        return object;
    }

    /** Live heap and direct buffers, in bytes. */
    static long measure() {
        System.gc();
        // As the collector left it, whatever another thread has allocated since.
        long heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
        long bytes = heap
                + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum();
        peakBytes = Math.max(peakBytes, bytes);
        return bytes;
    }

    /** Measures anew for each line from the test, which decides how long the background may take to let go. */
    static void report() {
        while (Script.hear() != null) {
            Script.say("retained", measure());
            Script.say(
                    "alive",
                    WATCHED.stream()
                            .map(Reference::get)
                            .filter(Objects::nonNull)
                            .map(object -> object.getClass().getName())
                            .distinct()
                            .toList());
        }
        Script.say("peak", peakBytes);
    }
}
