package io.pooltrace.capture;

import java.lang.ref.WeakReference;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** The class of a task or handler, as a name. It keeps no class loader alive. */
public final class TaskType extends WeakReference<Class<?>> {
    private static final int DEEPEST_WRAPPING = 4;
    private static final int FIRST_SAMPLES = 2;

    private static final ClassValue<TaskType> TYPES = new ClassValue<>() {
        @Override
        protected TaskType computeValue(Class<?> type) {
            return new TaskType(type);
        }
    };

    public final String className;

    /** For the reader's own use. */
    public @Nullable Object memo;

    private final boolean wrapper;

    private final boolean future;

    /** Even a rare type gets a submit site. Threads race on this, which at worst takes a sample more. */
    int samplesOwed = FIRST_SAMPLES;

    private TaskType(Class<?> type) {
        super(type);
        Capture.Unwrapper unwrapper = Capture.unwrapper;
        className = type.getName();
        wrapper = unwrapper != null && unwrapper.wraps(type);
        future = Future.class.isAssignableFrom(type);
    }

    static TaskType of(Object object) {
        return TYPES.get(object.getClass());
    }

    /** Asks no future but the JDK's own, and loads that class only in a program that has futures. */
    static boolean isCancelled(Runnable task) {
        return task instanceof Future && task instanceof FutureTask<?> future && future.isCancelled();
    }

    /** For a background thread: the name of what {@link #ofTask} gives. */
    public static String classNameOf(Object task, Session session) {
        return ofTask(task, ThreadProbe.current(session)).className;
    }

    static boolean isDone(Runnable task) {
        return task instanceof Future && task instanceof FutureTask<?> future && future.isDone();
    }

    /** The type of what the application wrote, seen through the JDK's wrappers. */
    static TaskType ofTask(Object task, ThreadProbe thread) {
        Object inner = task;
        for (int depth = 0; ; depth++) {
            TaskType type = cached(inner.getClass(), thread);
            Capture.Unwrapper unwrapper = type.wrapper && depth < DEEPEST_WRAPPING ? Capture.unwrapper : null;
            inner = unwrapper == null ? null : unwrapper.unwrap(inner);
            if (inner == null) {
                return type;
            }
        }
    }

    private static TaskType cached(Class<?> type, ThreadProbe thread) {
        TaskType known = thread.lastType;
        if (known != null && known.get() == type) {
            return known;
        }
        known = thread.lastWrapperType;
        if (known != null && known.get() == type) {
            return known;
        }
        known = TYPES.get(type);
        if (!known.wrapper) {
            thread.lastType = known;
        } else if (known.future) {
            thread.lastWrapperType = known;
        }
        return known;
    }
}
