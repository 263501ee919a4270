package io.pooltrace.capture;

import org.jspecify.annotations.Nullable;

/** What is kept of a task's exception. The exception itself could keep the task, or a class loader, alive. */
public final class Failure {
    public final String exception;
    public final @Nullable String message;

    /** Where it is counted, if it went into a future. */
    public final @Nullable FailureGroup group;

    Failure(Session session, Throwable thrown, @Nullable FailureGroup group) {
        this.group = group;
        exception = thrown.getClass().getName();
        message = session.messageOf(thrown);
    }
}
