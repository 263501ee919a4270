package io.pooltrace.capture.base;

/** The clock of every stamp and record: microseconds since we were loaded. It never runs backwards. */
public final class JvmClock {
    private static final long ORIGIN_NANOS = System.nanoTime();

    private JvmClock() {}

    public static long micros() {
        return microsAt(System.nanoTime());
    }

    /** For a value of {@link System#nanoTime}. */
    public static long microsAt(long nanoTime) {
        return (nanoTime - ORIGIN_NANOS) / 1000;
    }
}
