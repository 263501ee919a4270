package io.pooltrace.recorder.stream;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.model.Outcome;
import io.pooltrace.recording.Burst;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Relay;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import java.util.ArrayList;
import java.util.List;

/** Keeps all that a stream gives. */
final class CollectedOutput implements Output {
    final List<Event> events = new ArrayList<>();
    private final List<Summary.Window> windows = new ArrayList<>();
    private Counts totals;

    // How many events came in bursts and in relays.
    int inBursts;
    int inRelays;

    /** The events of relays that failed, which the real output counts as lost by itself. */
    int lostInRelays;

    /** Runs before a relay is kept. */
    Runnable beforeRelay = () -> {};

    /** Runs before an event is kept. */
    Runnable beforeEvent = () -> {};

    <T extends Event> List<T> all(Class<T> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    List<Summary.Window> windows() {
        return windows;
    }

    Counts totals() {
        return totals;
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
    public void enqueued(Burst burst) {
        inBursts += burst.size;
        Output.super.enqueued(burst);
    }

    @Override
    public void relayed(Relay relay) {
        inRelays += 2 * relay.size;
        int end = events.size() + 2 * relay.size;
        try {
            beforeRelay.run();
            Output.super.relayed(relay);
        } finally {
            lostInRelays += end - events.size();
        }
    }

    @Override
    public void summary(Summary summary) {
        if (summary instanceof Summary.Window window) {
            windows.add(window);
        } else if (summary instanceof Summary.PoolStatus status
                && status.pool().site() != null
                && status.totals().get(Counter.SUBMITTED) > 0) {
            totals = status.totals();
        }
    }

    @Override
    public void incident(long time) {}

    @Override
    public void audit(PoolProbe pool) {}
}
