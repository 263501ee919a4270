package io.pooltrace.agent;

import io.pooltrace.recorder.watch.PrivateFields;
import java.lang.reflect.Field;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/** Lets the watchdog look into futures and locks without opening their packages to anyone. */
final class UnsafeFields extends PrivateFields {
    static void install() {
        use(new UnsafeFields());
    }

    @Override
    protected @Nullable Object referenceIn(Object holder, Field field) {
        Unsafe unsafe = Unsafe.getUnsafe();
        return unsafe.getReferenceAcquire(holder, unsafe.objectFieldOffset(field));
    }
}
