package io.pooltrace.capture.base;

import org.jspecify.annotations.Nullable;

/** Where a failure of our own goes, so that the application never sees it. */
public final class Faults {
    /**
     * The latest, for the recorder to report. Catch blocks store to it directly, because close to a stack overflow even
     * one more call can fail.
     */
    public static volatile @Nullable Throwable latest;

    private Faults() {}
}
