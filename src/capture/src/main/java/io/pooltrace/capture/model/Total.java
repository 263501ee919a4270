package io.pooltrace.capture.model;

/** The counts that are exact. An event that cannot be recorded is counted under these instead. */
public enum Total {
    SUBMITTED,
    ENQUEUED,
    REJECTED,
    CORE_THREADS_CREATED,
    NON_CORE_THREADS_CREATED,
    IDLE_EXITS,
    OTHER_EXITS,
    COMPLETED,
    FAILED,
    /** The events themselves. */
    LOST
}
