package io.pooltrace.capture.model;

/** Why a worker left its pool. */
public enum ExitReason {
    /** Its keep-alive ran out. */
    IDLE,
    SHUTDOWN,
    EXCEPTION,
    /** The pool had more workers than its new maximum. */
    RESIZE,
    /** Tomcat replaces its threads after a web application stops. */
    RENEWED
}
