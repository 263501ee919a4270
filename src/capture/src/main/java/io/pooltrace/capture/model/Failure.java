package io.pooltrace.capture.model;

import io.pooltrace.capture.base.Texts;
import io.pooltrace.capture.base.Throwables;
import org.jspecify.annotations.Nullable;

/** What is kept of a task's exception. The exception itself could keep the task, or a class loader, alive. */
public record Failure(String exception, @Nullable String message) {
    /** Stands for an {@code OutOfMemoryError} that left no room to describe it. */
    public static final Failure FULL_HEAP = new Failure(OutOfMemoryError.class.getName(), null);

    public static Failure of(Throwable thrown, boolean withMessage) {
        return new Failure(Texts.name(thrown.getClass().getName()), withMessage ? Throwables.messageOf(thrown) : null);
    }
}
