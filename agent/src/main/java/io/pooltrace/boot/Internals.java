package io.pooltrace.boot;

import org.jspecify.annotations.Nullable;

/** The little that we need of the JDK's insides. {@link Gateway} does it, so no package is exported to the boot loader. */
public abstract class Internals {
    /** Set as the gateway is initialised, before any advice is installed. */
    @SuppressWarnings("NullAway.Init")
    static Internals jdk;

    /** Only the gateway makes one. */
    @SuppressWarnings("StaticAssignmentInConstructor")
    protected Internals() {
        jdk = this;
    }

    /** Where {@code type} keeps a field that it declares, or -1 if it has none of that name. */
    protected abstract long offset(Class<?> type, String field);

    protected abstract @Nullable Object reference(Object holder, long offset);

    protected abstract int intAt(Object holder, long offset);

    protected abstract long longAt(Object holder, long offset);

    protected abstract boolean booleanAt(Object holder, long offset);

    protected abstract void startIn(Object container, Thread thread);

    protected abstract void close(Object container);
}
