package io.pooltrace.capture.model;

/** One way in which an executor behaves. Rules and commands ask for these, never for a particular executor. */
public enum Trait {
    /** It has a limit on its workers. */
    BOUNDED_WORKERS(1),
    /** Under its usual settings it refuses tasks when it is full. One that does not shows overload as waits. */
    REJECTS(2),
    /** It starts workers up to its maximum before it queues a task. */
    GROWS_BEFORE_QUEUEING(4),
    /** Its queue holds tasks until they are due, so a wait is lateness, and a task may run many times. */
    DELAYED(8);

    /** Recordings hold this, so it never changes. */
    public final int bit;

    Trait(int bit) {
        this.bit = bit;
    }
}
