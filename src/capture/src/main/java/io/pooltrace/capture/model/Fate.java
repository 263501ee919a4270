package io.pooltrace.capture.model;

/** What the rejection handler did with a task, as far as can be seen from outside it. */
public enum Fate {
    /** The submitter got an exception. */
    THROWN,
    /** Dropped, with no exception. */
    DISCARDED,
    RAN_ON_CALLER,
    /** Submitted again, as DiscardOldestPolicy does. */
    RESUBMITTED,
    /** It was a future, and the handler cancelled it. */
    CANCELLED,
    /** A handler of the application's own has it, and may have run, queued or dropped it. */
    HANDED_OVER
}
