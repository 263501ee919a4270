package io.pooltrace.recording.store;

import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.Consumer;

/** A pool under random arrivals, told to a writer as the recorder would: events, statuses, windows and flushes. */
final class Traffic {
    private record Pending(long id, long time, TaskKind kind) {}

    private record Running(Source worker, Pending task, long start, long end) {}

    final List<Event> events = new ArrayList<>();
    long tasks;
    long time = Samples.START;

    private final Random random = new Random(1);
    private final RecordingWriter writer;
    private final double gapMicros;
    private final double runMicros;
    private final List<Source> submitters = new ArrayList<>();
    private final List<TaskKind> kinds = List.of(Samples.KIND, new TaskKind("B", null), new TaskKind("C", null));
    private final ArrayDeque<Source> idle = new ArrayDeque<>();
    private final ArrayDeque<Pending> queue = new ArrayDeque<>();
    private final PriorityQueue<Running> running = new PriorityQueue<>(Comparator.comparingLong(Running::end));
    private final Durations.Builder waits = new Durations.Builder();
    private final Durations.Builder runs = new Durations.Builder();
    private final EventBuilder builder = new EventBuilder();
    private double nextArrival = Samples.START;
    private long nextFlush = Samples.START + Samples.SECOND / 10;
    private long wakeAt = Long.MAX_VALUE;

    Traffic(RecordingWriter writer, int tasksPerSecond, int workers) {
        this.writer = writer;
        gapMicros = (double) Samples.SECOND / tasksPerSecond;
        runMicros = gapMicros * workers * 0.7;
        for (int i = 1; i <= workers; i++) {
            idle.add(new Source(Samples.POOL, "orders-" + i));
            submitters.add(new Source(Samples.POOL, "http-nio-8080-exec-" + i));
        }
    }

    /** Goes on until that many more tasks have been submitted. */
    Traffic run(int count) {
        for (long last = tasks + count; tasks < last; ) {
            long end = running.isEmpty() ? Long.MAX_VALUE : running.peek().end();
            time = Math.min(Math.min(end, wakeAt), Math.min((long) nextArrival, nextFlush));
            if (time == nextFlush) {
                flush();
            } else if (time == end) {
                finish(running.remove());
            } else if (time == wakeAt) {
                wakeAt = Long.MAX_VALUE;
                startQueued();
            } else {
                submit();
            }
        }
        return this;
    }

    private void submit() {
        Pending task = new Pending(++tasks, time, kinds.get(random.nextInt(kinds.size())));
        queue.add(task);
        Source source = submitters.get(random.nextInt(submitters.size()));
        tell(sink -> sink.enqueued(time, source, task.id(), Task.NONE, task.kind(), null, queue.size()));
        wakeAt = Math.min(wakeAt, time + 30 + random.nextInt(100));
        nextArrival += gapMicros * random.nextExponential();
    }

    private void startQueued() {
        while (!idle.isEmpty() && !queue.isEmpty()) {
            Pending task = queue.remove();
            Source worker = idle.remove();
            running.add(new Running(worker, task, time, time + (long) (runMicros * random.nextExponential())));
            waits.add(time - task.time());
            tell(sink -> sink.started(time, worker, task.id(), task.kind(), null, time - task.time()));
        }
    }

    private void finish(Running done) {
        runs.add(time - done.start());
        tell(sink -> sink.completed(
                time, done.worker(), done.task().id(), done.task().kind(), null, time - done.start()));
        idle.add(done.worker());
        startQueued();
    }

    private void tell(Consumer<EventSink> event) {
        event.accept(writer);
        event.accept(builder);
        events.add(builder.event());
    }

    private void flush() {
        writer.summary(Samples.status(time, Samples.POOL, tasks));
        if (time % Samples.SECOND == 0) {
            writer.summary(Samples.window(time, 1, waits.build(), runs.build()));
        }
        writer.flush();
        nextFlush += Samples.SECOND / 10;
    }

    List<Event> between(long since, long until) {
        return events.stream()
                .filter(event -> event.time() >= since && event.time() <= until)
                .toList();
    }
}
