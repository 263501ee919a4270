package io.pooltrace.recorder.watch;

import io.pooltrace.capture.PoolProbe;
import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;

/** Looks into a pool's queue, where that runs only the JDK's code. */
final class Queues {
    /** A priority or delay queue is copied to be iterated, which for more would take too much of the heap. */
    private static final int MOST_COPIED = 1_000_000;

    private Queues() {}

    /** The queue's own count where that is cheap, and otherwise {@code derived}. */
    static int depth(PoolProbe probe, int derived) {
        Object pool = probe.get();
        return pool != null && probe.queue.cheapSize ? probe.access.queue(pool).size() : derived;
    }

    /** Empty if the queue cannot be looked into. */
    static Iterator<?> tasksOf(PoolProbe probe) {
        Object pool = probe.get();
        if (pool == null || (!probe.queue.fifo && depth(probe, 0) > MOST_COPIED)) {
            return Collections.emptyIterator();
        }
        BlockingQueue<?> queue = probe.access.queue(pool);
        return isJdks(queue.getClass(), "iterator") ? queue.iterator() : Collections.emptyIterator();
    }

    static boolean isCancelled(Object task) {
        return task instanceof FutureTask<?> future && isJdks(task.getClass(), "isCancelled") && future.isCancelled();
    }

    private static boolean isJdks(Class<?> type, String method) {
        try {
            return type.getClassLoader() == null
                    || type.getMethod(method).getDeclaringClass().getClassLoader() == null;
        } catch (NoSuchMethodException | LinkageError unreadable) {
            return false;
        }
    }
}
