package io.pooltrace.capture;

import org.jspecify.annotations.Nullable;

/** What is kept of a task's exception. The exception itself could keep the task, or a class loader, alive. */
public final class Failure {
    /** Stands for an {@code OutOfMemoryError} that left no room to describe it. */
    static final Failure FULL_HEAP = new Failure();

    public final String exception;
    public final @Nullable String message;

    /** Where it is counted, if it went into a future. */
    public final @Nullable FailureGroup group;

    private Failure() {
        exception = OutOfMemoryError.class.getName();
        message = null;
        group = null;
    }

    Failure(Session session, Throwable thrown, @Nullable FailureGroup group) {
        this.group = group;
        exception = thrown.getClass().getName();
        message = session.messageOf(thrown);
    }
}
