package io.pooltrace.capture.stamp;

import io.pooltrace.capture.base.JdkAccess;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Knows where the JDK's task wrappers keep what they run, and the future that they complete. */
public final class Wrappers {
    private static final String ADAPTER = "java.util.concurrent.Executors$RunnableAdapter";
    private static final String QUEUEING_FUTURE = "java.util.concurrent.ExecutorCompletionService$QueueingFuture";
    private static final String STAGE = "java.util.concurrent.CompletableFuture$";

    private Wrappers() {}

    /** {@link JdkAccess#ABSENT} for a class that is no wrapper. */
    static long innerOffset(Class<?> type) {
        String name = type.getName();
        if (name.equals(ADAPTER) || name.equals(QUEUEING_FUTURE)) {
            return JdkAccess.get().offset(type, "task");
        }
        if (name.startsWith(STAGE)) {
            return JdkAccess.get().offset(type, "fn");
        }
        return FutureTask.class.isAssignableFrom(type)
                ? JdkAccess.get().offset(FutureTask.class, "callable")
                : JdkAccess.ABSENT;
    }

    /** The future that running the task completes, which is often the task itself. */
    public static Object futureOf(Object task) {
        Class<?> type = task.getClass();
        Object future = type.getName().equals(QUEUEING_FUTURE) ? read(task, type, "task") : null;
        for (; future == null && type != null && type.getName().startsWith(STAGE); type = type.getSuperclass()) {
            future = read(task, type, "dep");
        }
        return future == null ? task : future;
    }

    private static @Nullable Object read(Object task, Class<?> type, String field) {
        long offset = JdkAccess.get().offset(type, field);
        return offset == JdkAccess.ABSENT ? null : JdkAccess.get().reference(task, offset);
    }
}
