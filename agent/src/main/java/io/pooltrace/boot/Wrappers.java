package io.pooltrace.boot;

import io.pooltrace.capture.Capture;
import io.pooltrace.capture.base.JdkAccess;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Sees through the JDK's task wrappers, so that a task's type is the class that the application wrote. */
public final class Wrappers implements Capture.Unwrapper {
    private static final String ADAPTER = "java.util.concurrent.Executors$RunnableAdapter";
    private static final String QUEUEING_FUTURE = "java.util.concurrent.ExecutorCompletionService$QueueingFuture";
    private static final String STAGE = "java.util.concurrent.CompletableFuture$";

    /** Where each wrapper keeps what it runs. Only the JDK's classes are keys, so no class loader is held. */
    private final ConcurrentHashMap<Class<?>, Long> offsets = new ConcurrentHashMap<>();

    /** The same for every other {@code FutureTask}. Written before {@link #wraps} answers for one. */
    private volatile long callable;

    @Override
    public boolean wraps(Class<?> type) {
        String name = type.getName();
        String field = name.equals(ADAPTER) || name.equals(QUEUEING_FUTURE) ? "task" : null;
        if (field == null && name.startsWith(STAGE)) {
            field = "fn";
        }
        long offset = field == null ? -1 : JdkAccess.get().offset(type, field);
        if (offset >= 0) {
            offsets.put(type, offset);
            return true;
        }
        if (FutureTask.class.isAssignableFrom(type)) {
            callable = JdkAccess.get().offset(FutureTask.class, "callable");
            return callable >= 0;
        }
        return false;
    }

    @Override
    public Object futureOf(Object task) {
        String name = task.getClass().getName();
        Object future = name.equals(QUEUEING_FUTURE) ? unwrap(task) : null;
        if (name.startsWith(STAGE)) {
            for (Class<?> type = task.getClass(); type != null && future == null; type = type.getSuperclass()) {
                long offset = type.getName().startsWith(STAGE) ? JdkAccess.get().offset(type, "dep") : -1;
                future = offset < 0 ? null : JdkAccess.get().reference(task, offset);
            }
        }
        return future == null ? task : future;
    }

    @Override
    public @Nullable Object unwrap(Object wrapper) {
        Long offset = wrapper.getClass() == FutureTask.class ? null : offsets.get(wrapper.getClass());
        if (offset != null) {
            return JdkAccess.get().reference(wrapper, offset);
        }
        return wrapper instanceof FutureTask ? JdkAccess.get().reference(wrapper, callable) : null;
    }
}
