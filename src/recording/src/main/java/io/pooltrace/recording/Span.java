package io.pooltrace.recording;

/** A stretch of time that includes both its ends. */
public record Span(long from, long to) {
    public static final Span ALL = new Span(Long.MIN_VALUE, Long.MAX_VALUE);

    public boolean overlaps(long otherFrom, long otherTo) {
        return from <= otherTo && otherFrom <= to;
    }
}
