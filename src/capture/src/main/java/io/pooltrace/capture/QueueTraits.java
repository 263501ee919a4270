package io.pooltrace.capture;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** What can be known about a pool's queue without running the application's code on its threads. */
public final class QueueTraits {
    public final String className;

    /** Whether tasks leave in the order they came. */
    public final boolean fifo;

    /** Whether a refused offer proves that it was full. Some queues refuse to make their pool grow. */
    public final boolean refusesOnlyWhenFull;

    /** Whether {@code size()} is a mere field read. */
    public final boolean freeSize;

    /** Whether {@code size()} takes constant time, at worst under the lock that {@code offer} takes too. */
    public final boolean cheapSize;

    /** As last measured, or -1. A queue of the application's own is measured in the background. */
    private volatile int capacity = -1;

    QueueTraits(BlockingQueue<?> queue, boolean scheduled) {
        className = queue.getClass().getName();
        // Names, not class literals, so that no queue class is loaded for our sake.
        String sizeOwner = ownerOf(queue, "size");
        freeSize = sizeOwner.equals("java.util.concurrent.LinkedBlockingQueue")
                || sizeOwner.equals("java.util.concurrent.SynchronousQueue");
        cheapSize = isJdk(sizeOwner) && !sizeOwner.endsWith("TransferQueue");
        String order = ownerOf(queue, "offer", Object.class);
        refusesOnlyWhenFull = isJdk(className);
        fifo = !scheduled
                && (queue instanceof LinkedBlockingQueue
                        || order.endsWith(".ArrayBlockingQueue")
                        || order.endsWith(".LinkedTransferQueue")
                        || className.equals("java.util.concurrent.LinkedBlockingDeque"));
        if (isJdk(ownerOf(queue, "remainingCapacity")) && isJdk(sizeOwner)) {
            measureCapacity(queue);
        }
    }

    private static boolean isJdk(String className) {
        return className.startsWith("java.util.concurrent.");
    }

    private static String ownerOf(BlockingQueue<?> queue, String method, Class<?>... parameters) {
        Class<?> type = queue.getClass();
        try {
            return (isJdk(type.getName())
                            ? type
                            : type.getMethod(method, parameters).getDeclaringClass())
                    .getName();
        } catch (NoSuchMethodException | LinkageError unreadable) {
            return type.getName();
        }
    }

    /** {@link Integer#MAX_VALUE} if it is unbounded, -1 if not known. */
    public int capacity() {
        return capacity;
    }

    /** Leaves the old value if the queue changed between the readings. */
    void measureCapacity(BlockingQueue<?> queue) {
        int room = queue.remainingCapacity();
        if (room == Integer.MAX_VALUE) {
            capacity = room;
            return;
        }
        int size = queue.size();
        if (room == queue.remainingCapacity() && size == queue.size()) {
            capacity = (int) Math.min(Integer.MAX_VALUE, (long) room + size);
        }
    }
}
