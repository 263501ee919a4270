package io.pooltrace.boot;

import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * The one class that rewritten code names. The build renames it into {@code java.util.concurrent}, because every class
 * loader delegates {@code java.*}, and adds a method for each {@link Hook} and {@link StandIn}. No other source may name
 * it.
 */
public final class Gateway extends Internals {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    static {
        new Gateway();
    }

    private Gateway() {}

    @Override
    protected long offset(Class<?> type, String field) {
        try {
            return UNSAFE.objectFieldOffset(type, field);
        } catch (InternalError absent) {
            return -1;
        }
    }

    @Override
    protected @Nullable Object reference(Object holder, long offset) {
        return UNSAFE.getReferenceAcquire(holder, offset);
    }

    @Override
    protected int intAt(Object holder, long offset) {
        return UNSAFE.getIntVolatile(holder, offset);
    }

    @Override
    protected long longAt(Object holder, long offset) {
        return UNSAFE.getLongVolatile(holder, offset);
    }

    @Override
    protected boolean booleanAt(Object holder, long offset) {
        return UNSAFE.getBooleanVolatile(holder, offset);
    }

    @Override
    protected void startIn(Object container, Thread thread) {
        ((ContainerStub) container).start(thread);
    }

    @Override
    protected void close(Object container) {
        ((ContainerStub) container).close();
    }
}
