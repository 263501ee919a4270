package io.pooltrace.recording.store;

/** A recording cannot be read at all. The message is one line, fit to show to a user. */
public final class RecordingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    RecordingException(String message) {
        super(message);
    }

    RecordingException(String message, Throwable cause) {
        super(message, cause);
    }
}
