package io.pooltrace.boot;

import io.pooltrace.capture.probe.Submissions;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads trace ids from each copy of SLF4J's MDC that the application has written to. Waiting for that write means that
 * we never initialise SLF4J, and that a program with no use for the MDC pays nothing.
 *
 * <p>As a class value, {@code MDC.get} is held by its own class. We refer to it weakly, so its loader can be collected.
 */
public final class TraceIds extends ClassValue<Method> implements Supplier<@Nullable String> {
    private static final int LONGEST_ID = 128;
    private static final TraceIds INSTANCE = new TraceIds();

    /** Each key as an argument list, so that a call allocates nothing. Written by the agent. */
    private volatile Object[][] keys = new Object[0][];

    /** Replaced under this object's monitor. */
    private volatile WeakReference<?>[] getters = new WeakReference<?>[0];

    private TraceIds() {}

    public static void readKeys(List<String> names) {
        Object[][] keys = new Object[names.size()][];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = new Object[] {names.get(i)};
        }
        INSTANCE.keys = keys;
    }

    @Hook
    public static void mdcWritten(Object mdc) {
        if (!INSTANCE.knows(mdc)) {
            INSTANCE.add(mdc, INSTANCE.get((Class<?>) mdc));
        }
    }

    private boolean knows(Object mdc) {
        for (WeakReference<?> getter : getters) {
            if (getter.get() instanceof Method method && method.getDeclaringClass() == mdc) {
                return true;
            }
        }
        return false;
    }

    private synchronized void add(Object mdc, Method getter) {
        if (knows(mdc)) {
            return;
        }
        WeakReference<?>[] live = new WeakReference<?>[getters.length + 1];
        int count = 0;
        for (WeakReference<?> known : getters) {
            if (known.get() != null) {
                live[count++] = known;
            }
        }
        live[count++] = new WeakReference<>(getter);
        getters = Arrays.copyOf(live, count);
        Submissions.readTraceIdsFrom(this);
    }

    @Override
    protected Method computeValue(Class<?> mdc) {
        try {
            Method getter = mdc.getMethod("get", String.class);
            getter.trySetAccessible();
            return getter;
        } catch (NoSuchMethodException absent) {
            throw new IllegalStateException("the advice requires MDC.get", absent);
        }
    }

    @Override
    public @Nullable String get() {
        for (WeakReference<?> getter : getters) {
            String id = getter.get() instanceof Method method ? read(method) : null;
            if (id != null) {
                return id.length() <= LONGEST_ID ? id : id.substring(0, LONGEST_ID);
            }
        }
        return null;
    }

    private @Nullable String read(Method getter) {
        try {
            for (Object[] key : keys) {
                if (getter.invoke(null, key) instanceof String id && !id.isEmpty()) {
                    return id;
                }
            }
            return null;
        } catch (ReflectiveOperationException applicationsOwn) {
            return null;
        }
    }
}
