package io.pooltrace.recording.store;

/** How a run's disk cap is divided. */
public final class Shares {
    /** A smaller cap counts as this. */
    public static final long MIN_BYTES = 256 << 10;

    private static final long MAX_SUMMARY_BYTES = 20 << 20;
    private static final long MIN_SEGMENT_BYTES = 16 << 10;
    private static final long MAX_SEGMENT_BYTES = 64 << 20;

    private Shares() {}

    public static long logBytes(long maxBytes) {
        return cap(maxBytes) / 4;
    }

    /** Includes room for the copy that exists while they are compacted. */
    static long summaryBytes(long maxBytes) {
        return Math.min(MAX_SUMMARY_BYTES, cap(maxBytes) / 5);
    }

    static long incidentBytes(long maxBytes) {
        return cap(maxBytes) / 5;
    }

    static long detailBytes(long maxBytes) {
        return cap(maxBytes) - logBytes(maxBytes) - summaryBytes(maxBytes) - incidentBytes(maxBytes);
    }

    static long segmentBytes(long maxBytes) {
        return Math.max(MIN_SEGMENT_BYTES, Math.min(MAX_SEGMENT_BYTES, maxBytes / 128));
    }

    private static long cap(long maxBytes) {
        return Math.max(MIN_BYTES, maxBytes);
    }
}
