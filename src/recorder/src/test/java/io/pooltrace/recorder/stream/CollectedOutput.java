package io.pooltrace.recorder.stream;

import io.pooltrace.capture.model.Outcome;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import io.pooltrace.recording.TimeOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps all that a stream gives. */
final class CollectedOutput implements Output {
    final List<Event> events = new ArrayList<>();
    private final List<Summary.Window> windows = new ArrayList<>();

    private final Map<Integer, Summary.PoolStatus> statuses = new HashMap<>();

    /** The events of each slice that had any. */
    final List<Integer> sliceSizes = new ArrayList<>();

    int sliceEvents = 10_000;
    private int sliceStart = -1;

    /** Runs before an event is kept. */
    Runnable beforeEvent = () -> {};

    <T extends Event> List<T> all(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    List<Summary.Window> windows() {
        return windows;
    }

    Counts totals() {
        return statuses().stream().map(Summary.PoolStatus::totals).reduce(Counts.ZERO, Counts::plus);
    }

    @Override
    public void event(Event event) {
        beforeEvent.run();
        events.add(event);
    }

    @Override
    public void enqueued(long time, Source source, long task, long parent, TaskKind kind, String trace, int depth) {
        event(new Event.TaskEnqueued(time, source.pool(), source.thread(), new Task(task, parent, kind, trace), depth));
    }

    @Override
    public void rejected(
            long time, Source source, long task, long parent, TaskKind kind, String trace, Rejection rejection) {
        event(new Event.TaskRejected(
                time, source.pool(), source.thread(), new Task(task, parent, kind, trace), rejection));
    }

    @Override
    public void started(long time, Source source, long task, TaskKind kind, String trace, long waitMicros) {
        event(new Event.TaskStarted(
                time, source.pool(), source.thread(), new Task(task, Task.NONE, kind, trace), waitMicros));
    }

    @Override
    public void completed(long time, Source source, long task, TaskKind kind, String trace, long runMicros) {
        event(new Event.TaskFinished(
                time,
                source.pool(),
                source.thread(),
                new Task(task, Task.NONE, kind, trace),
                runMicros,
                Outcome.COMPLETED,
                null,
                null));
    }

    @Override
    public int beginSlice() {
        // A slice that a failure left open goes on.
        sliceStart = sliceStart < 0 ? events.size() : sliceStart;
        return sliceEvents;
    }

    /** Orders the slice as a reader of the recording would. */
    @Override
    public void endSlice() {
        List<Event> slice = events.subList(sliceStart, events.size());
        Collections.copy(slice, TimeOrder.merge(slice));
        sliceSizes.add(slice.size());
        sliceStart = -1;
    }

    /** The latest of each series that the test's pools are in. */
    Collection<Summary.PoolStatus> statuses() {
        return statuses.values();
    }

    @Override
    public void summary(Summary summary) {
        if (summary instanceof Summary.Window window) {
            windows.add(window);
        } else if (summary instanceof Summary.PoolStatus status && status.pool().site() != null) {
            statuses.put(status.pool().series(), status);
        }
    }

    @Override
    public void incident(long time) {}
}
