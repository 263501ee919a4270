package io.pooltrace.recording.store;

import java.io.IOException;

/** The bytes being read are not what a writer wrote. The message completes a sentence about the file. */
public final class DamageException extends IOException {
    private static final long serialVersionUID = 1;

    DamageException(String message) {
        super(message);
    }

    public static DamageException invalid(String what) {
        return new DamageException("holds an invalid " + what);
    }
}
