package io.pooltrace.capture.model;

/** Why a task went to the rejection handler. */
public enum RejectReason {
    /** The queue refused it and the pool was at its maximum. */
    FULL,
    SHUT_DOWN,
    /** The queue refused it and the thread factory gave no thread. */
    NO_THREAD
}
