package io.pooltrace.analysis.whatif;

import io.pooltrace.analysis.RunHistory;
import io.pooltrace.capture.model.ExecutorKind;
import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.Outcome;
import io.pooltrace.capture.model.RejectReason;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.RunInfo;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Summary.Window;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Writes the events and summaries of a one-thread pool, and reads them as {@code what-if} does. */
final class Script {
    static final String LINKED = "java.util.concurrent.LinkedBlockingQueue";
    static final long END = 10_000_000;
    static final Settings SETTINGS = new Settings(1, 1, 60_000_000, false, "AbortPolicy");

    final List<Summary> summaries = new ArrayList<>();
    final long[] counts = new long[Counts.SIZE];
    PoolInfo pool = pool(LINKED, 1);
    int depth = 1;
    long heapBytes = 256 << 20;
    long busyMicros;

    int depthAtEnd;
    final List<Event> events = new ArrayList<>();
    long lastId;

    static PoolInfo pool(String queueClass, int capacity) {
        return new PoolInfo(
                1, 1, "orders", "a.B.c(B.java:1)", null, "Pool", queueClass, capacity, ExecutorKind.THREAD_POOL, null);
    }

    Task submit(String type) {
        counts[Counter.SUBMITTED.ordinal()]++;
        // Other pools take ids too.
        lastId += 1 + lastId % 3;
        return new Task(lastId, Task.NONE, new TaskKind(type, null), null);
    }

    /** It is queued and never starts. */
    void queued(long arrival) {
        events.add(new Event.TaskEnqueued(arrival, pool, "main", submit("A"), depth));
    }

    /** A negative {@code run} never ends. */
    void task(String type, long arrival, long wait, long run) {
        Task task = submit(type);
        events.add(new Event.TaskEnqueued(arrival, pool, "main", task, depth));
        events.add(new Event.TaskStarted(arrival + wait, pool, "worker", task, wait));
        if (run >= 0) {
            events.add(new Event.TaskFinished(
                    arrival + wait + run, pool, "worker", task, run, Outcome.COMPLETED, null, null));
        }
    }

    /** Its start and its end do not say which submission they belong to. */
    void unjoined(long arrival, boolean submitted) {
        if (submitted) {
            events.add(new Event.TaskEnqueued(arrival, pool, "main", submit("A"), depth));
        }
        Task task = new Task(Task.NONE, Task.NONE, new TaskKind("A", null), null);
        events.add(new Event.TaskStarted(arrival, pool, "worker", task, Event.UNKNOWN));
        events.add(new Event.TaskFinished(arrival + 10, pool, "worker", task, 10, Outcome.COMPLETED, null, null));
    }

    void rejected(String type, long time, RejectReason reason) {
        Rejection rejection = new Rejection(reason, Fate.THROWN, "AbortPolicy", 1, 1, 1, 1);
        events.add(new Event.TaskRejected(time, pool, "main", submit(type), rejection));
    }

    WhatIf read() {
        return read(0);
    }

    WhatIf read(long from) {
        Gauges gauges = new Gauges(1, 0, depthAtEnd);
        Counts totals = new Counts(counts);
        List<Summary> all = new ArrayList<>(summaries);
        all.add(new Summary.PoolStatus(END, pool, 0, SETTINGS, 1, gauges, totals));
        all.add(new Window(
                0,
                END,
                1,
                SETTINGS,
                totals,
                gauges,
                gauges,
                busyMicros,
                0,
                Durations.EMPTY,
                Durations.EMPTY,
                List.of(),
                List.of(),
                List.of()));
        RunHistory history = RunHistory.of(new RunInfo(0, "host", 1, "Main", "17", "0", "UTC", 2, false), all);
        TrafficReader reader = new TrafficReader(history, history.series(1), new Span(from, END), heapBytes);
        events.stream()
                .filter(event -> event.time() >= from && event.time() <= END)
                .sorted(Comparator.comparingLong(Event::time))
                .forEach(reader::event);
        return reader.finish();
    }
}
