package io.pooltrace.capture.stamp;

import org.jspecify.annotations.Nullable;

/**
 * Tells a pool's {@code LinkedBlockingQueue} from any other, which must cost that other next to nothing. It needs no new
 * field, so it also works for a class that was loaded before us. A queue is known by the identity hash of its put lock:
 * the application may lock the queue itself, and the hash of a locked object is slow to read.
 */
public final class LinkedStamps {
    /** The fields of a stamped node, for those that read one without knowing its class. */
    static final String TIMING_FIELD = "timing";

    static final String TICKET_FIELD = "ticket";

    /** A slot is set before the pool's first offer, and never cleared. A false hit costs one thread-local look-up. */
    private static final boolean[] MARKS = new boolean[1 << 14];

    /** The class of stamped nodes, while the queue's class has the advice that makes them. Written by the agent. */
    private static volatile @Nullable Class<?> nodeClass;

    private LinkedStamps() {}

    public static void carryIn(@Nullable Class<?> stampedNode) {
        nodeClass = stampedNode;
    }

    static @Nullable Class<?> nodeClass() {
        return nodeClass;
    }

    static void mark(Object putLock) {
        MARKS[System.identityHashCode(putLock) & (MARKS.length - 1)] = true;
    }

    public static boolean mayServeAPool(Object putLock) {
        return MARKS[System.identityHashCode(putLock) & (MARKS.length - 1)];
    }
}
