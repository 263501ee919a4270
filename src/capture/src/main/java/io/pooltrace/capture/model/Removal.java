package io.pooltrace.capture.model;

/** How a task left the queue without running. */
public enum Removal {
    /** By the pool's {@code remove} or {@code purge}. */
    REMOVED,
    /** Dropped by DiscardOldestPolicy to make room. */
    DISCARDED,
    /** Returned by {@code shutdownNow}. */
    DRAINED
}
