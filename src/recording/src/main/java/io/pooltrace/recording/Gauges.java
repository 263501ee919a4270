package io.pooltrace.recording;

/** The levels of a series: its workers, those of them that have a task, and its queued tasks. */
public record Gauges(int workers, int busy, int depth) {
    public static final Gauges ZERO = new Gauges(0, 0, 0);
}
