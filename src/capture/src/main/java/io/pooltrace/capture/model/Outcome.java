package io.pooltrace.capture.model;

/** How a task ended. */
public enum Outcome {
    COMPLETED,
    /** Its exception reached the worker. */
    THREW,
    /** Its exception is held in a future. */
    FAILED_IN_FUTURE,
    /** It was a future that had been cancelled. */
    CANCELLED;

    public boolean isFailure() {
        return this == THREW || this == FAILED_IN_FUTURE;
    }
}
