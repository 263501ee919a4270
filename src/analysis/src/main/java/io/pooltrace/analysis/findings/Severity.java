package io.pooltrace.analysis.findings;

import java.util.Locale;

/** From least to worst. */
public enum Severity {
    /** Worth knowing; the service is healthy all the same. */
    NOTE,
    /** Work is delayed, or something will break if it goes on. */
    WARNING,
    /** Work is lost, or has stopped. */
    CRITICAL;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean atLeast(Severity other) {
        return compareTo(other) >= 0;
    }
}
