package io.pooltrace.boot;

import io.pooltrace.capture.base.JdkAccess;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * The one class that rewritten code names. The build renames it into {@code java.util.concurrent}, because every class
 * loader delegates {@code java.*}, and adds a method for each {@link Hook} and {@link StandIn}. No other source may name
 * it.
 */
public final class Gateway extends JdkAccess {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    static {
        new Gateway();
    }

    private Gateway() {}

    @Override
    public long offset(Class<?> type, String field) {
        try {
            return UNSAFE.objectFieldOffset(type, field);
        } catch (InternalError absent) {
            return ABSENT;
        }
    }

    @Override
    public @Nullable Object reference(Object holder, long offset) {
        return UNSAFE.getReference(holder, offset);
    }

    @Override
    public int intAt(Object holder, long offset) {
        return UNSAFE.getInt(holder, offset);
    }

    @Override
    public long longAt(Object holder, long offset) {
        return UNSAFE.getLong(holder, offset);
    }

    @Override
    public boolean booleanAt(Object holder, long offset) {
        return UNSAFE.getBoolean(holder, offset);
    }

    @Override
    public void putReference(Object holder, long offset, @Nullable Object value) {
        UNSAFE.putReference(holder, offset, value);
    }

    @Override
    public void putLong(Object holder, long offset, long value) {
        UNSAFE.putLong(holder, offset, value);
    }

    @Override
    public void startIn(Object container, Thread thread) {
        ((ContainerStub) container).start(thread);
    }

    @Override
    public void close(Object container) {
        ((ContainerStub) container).close();
    }
}
