package io.pooltrace.recording;

/**
 * Workers of one pool going through a backlog, with no other event in between. In each leg one of them completes a task
 * and at that same time starts the next. All tasks are of one kind and have no trace id, and a worker completes the task
 * that its last leg started. One instance is filled in again and again.
 */
@SuppressWarnings("NullAway.Init") // Filled in before each use.
public final class Relay {
    public static final int MOST = 256;

    public TaskKind kind;
    public final Source[] workers = new Source[MOST];
    public int workerCount;

    /** The number of legs, which the arrays below describe. */
    public int size;

    /** An index into {@link #workers}. */
    public final int[] worker = new int[MOST];

    public final long[] times = new long[MOST];
    public final long[] completed = new long[MOST];
    public final long[] runMicros = new long[MOST];
    public final long[] started = new long[MOST];
    public final long[] waitMicros = new long[MOST];
}
