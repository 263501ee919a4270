package com.shop.harm;

import java.lang.reflect.Field;
import java.util.Set;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** Reads the JDK's private fields, as a monitoring library does. It has no tie to the class that builds the pool. */
final class PoolInspector {
    private PoolInspector() {}

    static String describe(Object pool) throws ReflectiveOperationException {
        int workers = ((Set<?>) read(pool, "workers")).size();
        int control = ((AtomicInteger) read(pool, "ctl")).get();
        return "%d workers, ctl %08x".formatted(workers, control);
    }

    private static Object read(Object pool, String name) throws ReflectiveOperationException {
        Field field = ThreadPoolExecutor.class.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(pool);
    }
}
