package io.pooltrace.capture.base;

import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Gives unit tests, which run without the agent, the access that the agent's gateway would. */
@SuppressWarnings("removal")
public final class TestJdkAccess extends JdkAccess {
    private static final Unsafe UNSAFE = unsafe();

    private TestJdkAccess() {}

    public static void install() {
        new TestJdkAccess();
    }

    private static Unsafe unsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public long offset(Class<?> type, String field) {
        try {
            return UNSAFE.objectFieldOffset(type.getDeclaredField(field));
        } catch (NoSuchFieldException absent) {
            return ABSENT;
        }
    }

    @Override
    public Object reference(Object holder, long offset) {
        return UNSAFE.getObject(holder, offset);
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
    public void putReference(Object holder, long offset, Object value) {
        UNSAFE.putObject(holder, offset, value);
    }

    @Override
    public void putLong(Object holder, long offset, long value) {
        UNSAFE.putLong(holder, offset, value);
    }

    @Override
    public void startIn(Object container, Thread thread) {
        thread.start();
    }

    @Override
    public void close(Object container) {}
}
