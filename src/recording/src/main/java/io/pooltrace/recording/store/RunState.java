package io.pooltrace.recording.store;

/** Whether a run is over, and how it ended. */
public enum RunState {
    /** Its JVM is still recording or, for a bundle or a lone segment, was when that was made. */
    LIVE("live"),
    EXITED("exited"),
    DETACHED("detached"),
    /** The JVM was killed, halted or crashed. */
    ABRUPT("ended abruptly");

    private final String label;

    RunState(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
