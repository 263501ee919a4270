package io.pooltrace.recording.store;

import io.pooltrace.capture.model.Outcome;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import org.jspecify.annotations.Nullable;

/** Makes the record of whichever event it is given. */
final class EventBuilder implements EventSink {
    private @Nullable Event event;

    @Nullable
    Event event() {
        return event;
    }

    @Override
    public void event(Event given) {
        event = given;
    }

    @Override
    public void enqueued(long time, Source on, long id, long parent, TaskKind kind, @Nullable String trace, int depth) {
        event = new Event.TaskEnqueued(time, on.pool(), on.thread(), new Task(id, parent, kind, trace), depth);
    }

    @Override
    public void rejected(
            long time, Source on, long id, long parent, TaskKind kind, @Nullable String trace, Rejection rejection) {
        event = new Event.TaskRejected(time, on.pool(), on.thread(), new Task(id, parent, kind, trace), rejection);
    }

    @Override
    public void started(long time, Source on, long id, TaskKind kind, @Nullable String trace, long waitMicros) {
        event = new Event.TaskStarted(time, on.pool(), on.thread(), new Task(id, Task.NONE, kind, trace), waitMicros);
    }

    @Override
    public void completed(long time, Source on, long id, TaskKind kind, @Nullable String trace, long runMicros) {
        Task task = new Task(id, Task.NONE, kind, trace);
        event = new Event.TaskFinished(time, on.pool(), on.thread(), task, runMicros, Outcome.COMPLETED, null, null);
    }
}
