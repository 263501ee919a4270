package io.pooltrace.recording;

import io.pooltrace.capture.model.Removal;
import org.jspecify.annotations.Nullable;

/**
 * Takes events, from one thread. A reader gives them in time order, and the recorder thread by thread; see {@link
 * TimeOrder}. The common events have methods of their own so that passing one on allocates nothing.
 * Each means the same as {@link #event} with the matching record.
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

    default void removed(long time, Source source, long task, TaskKind kind, @Nullable String trace, Removal removal) {
        event(new Event.TaskRemoved(
                time, source.pool(), source.thread(), new Task(task, Task.NONE, kind, trace), removal));
    }
}
