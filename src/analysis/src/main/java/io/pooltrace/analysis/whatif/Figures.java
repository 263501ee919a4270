package io.pooltrace.analysis.whatif;

import io.pooltrace.recording.Durations;

/** How a pool fared, in the recording or in a replay. {@code waits} are those of the tasks that a worker started, and {@code peakQueue} is unknown in a recording whose queue did not tell its depth. */
public record Figures(long submitted, long rejected, Durations waits, int peakThreads, int peakQueue) {
    private static final double REJECTION_TOLERANCE = 0.02;
    private static final double WAIT_TOLERANCE = 0.15;
    private static final long WAIT_TOLERANCE_MICROS = 5_000;

    public long p99() {
        return waits.percentile(99);
    }

    /** Whether rejections are within 2% of the tasks submitted, and the p99 wait within 15% or 5 ms. */
    boolean isCloseTo(Figures truth) {
        return Math.abs(rejected - truth.rejected) <= REJECTION_TOLERANCE * truth.submitted && hasWaitsCloseTo(truth);
    }

    boolean hasWaitsCloseTo(Figures truth) {
        return Math.abs(p99() - truth.p99()) <= Math.max(WAIT_TOLERANCE_MICROS, WAIT_TOLERANCE * truth.p99());
    }

    /** Whether rejections differ by over a tenth of the tasks, and by more than a race between a few threads explains. */
    boolean isFarFrom(Figures truth) {
        return Math.abs(rejected - truth.rejected) > Math.max(10, truth.submitted / 10);
    }

    boolean meets(long maxWaitMicros) {
        return rejected == 0 && p99() <= maxWaitMicros;
    }
}
