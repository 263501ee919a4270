package io.pooltrace.recording;

import org.jspecify.annotations.Nullable;

/**
 * Tasks that one thread enqueued with no other event in between, as a loop over {@code execute} does. Their ids are
 * consecutive, and they differ in nothing else but time and depth. One instance is filled in again and again.
 */
@SuppressWarnings("NullAway.Init") // Filled in before each use.
public final class Burst {
    public static final int MOST = 256;

    public Source source;
    public long firstTask;
    public long parent;
    public TaskKind kind;
    public @Nullable String trace;

    /** At least 1. */
    public int size;

    public final long[] times = new long[MOST];
    public final int[] depths = new int[MOST];

    public long lastTime() {
        return times[size - 1];
    }
}
