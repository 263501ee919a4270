package io.pooltrace.recording;

import org.jspecify.annotations.Nullable;

/**
 * Takes events in time order, from one thread. The common events have methods of their own so that passing one on
 * allocates nothing; each means the same as {@link #event} with the matching record.
 */
public interface EventSink {
    void event(Event event);

    void enqueued(long time, Source source, long task, long parent, TaskKind kind, @Nullable String trace, int depth);

    void rejected(
            long time,
            Source source,
            long task,
            long parent,
            TaskKind kind,
            @Nullable String trace,
            Rejection rejection);

    void started(long time, Source source, long task, TaskKind kind, @Nullable String trace, long waitMicros);

    /** A task that ended as completed. */
    void completed(long time, Source source, long task, TaskKind kind, @Nullable String trace, long runMicros);
}
