package io.pooltrace.recording;

import org.jspecify.annotations.Nullable;

/**
 * Takes events in time order, from one thread. The common events have methods of their own so that passing one on
 * allocates nothing; each means the same as {@link #event} with the matching record.
 */
public interface EventSink {
    void event(Event event);

    void enqueued(long time, Source source, long task, long parent, TaskKind kind, @Nullable String trace, int depth);

    default void enqueued(Burst burst) {
        for (int i = 0; i < burst.size; i++) {
            long task = burst.firstTask + i;
            enqueued(burst.times[i], burst.source, task, burst.parent, burst.kind, burst.trace, burst.depths[i]);
        }
    }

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

    default void relayed(Relay relay) {
        for (int i = 0; i < relay.size; i++) {
            Source worker = relay.workers[relay.worker[i]];
            completed(relay.times[i], worker, relay.completed[i], relay.kind, null, relay.runMicros[i]);
            started(relay.times[i], worker, relay.started[i], relay.kind, null, relay.waitMicros[i]);
        }
    }
}
