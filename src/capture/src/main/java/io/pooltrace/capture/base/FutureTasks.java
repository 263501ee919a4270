package io.pooltrace.capture.base;

import java.util.concurrent.FutureTask;

/** Reads a {@code FutureTask}'s state past any override of its methods. */
public final class FutureTasks {
    // Values of its field "state".
    private static final int NEW = 0;
    private static final int CANCELLED = 4;

    /** Found at first use. Threads race on it, and all write the same. */
    private static int stateOffset;

    private FutureTasks() {}

    public static boolean isCancelled(Object task) {
        return task instanceof FutureTask && stateOf(task) >= CANCELLED;
    }

    public static boolean isDone(Object task) {
        return task instanceof FutureTask && stateOf(task) != NEW;
    }

    private static int stateOf(Object future) {
        int offset = stateOffset;
        if (offset == 0) {
            offset = (int) JdkAccess.get().offset(FutureTask.class, "state");
            stateOffset = offset;
        }
        return offset == JdkAccess.ABSENT ? NEW : JdkAccess.get().intAt(future, offset);
    }
}
