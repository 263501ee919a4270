package io.pooltrace.recording.store;

import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import io.pooltrace.recording.TimeOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.function.Consumer;

/** A pool under random arrivals, told to a writer as the recorder would: slices, statuses, windows and flushes. */
final class Traffic {
    private record Pending(long id, long time, TaskKind kind) {}

    private record Running(Source worker, Pending task, long start, long end) {}

    final List<Event> events = new ArrayList<>();
    long tasks;

    /** What the summaries take if the disk keeps up, and no status replaces another while it waits. */
    long summaryBytes;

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
    private final SummaryEncoder summaries = new SummaryEncoder();
    private final EventBuilder builder = new EventBuilder();
    private final Map<Source, List<Consumer<EventSink>>> slice = new LinkedHashMap<>();
    private final Map<Source, Long> lastIds = new HashMap<>();
    private final int idsInBlock;
    private long idsTaken;
    private int eventsInSlice;
    private double nextArrival = Samples.START;
    private long nextFlush = Samples.START + Samples.SECOND / 10;
    private long wakeAt = Long.MAX_VALUE;

    Traffic(RecordingWriter writer, int tasksPerSecond, int workers) {
        this.writer = writer;
        gapMicros = (double) Samples.SECOND / tasksPerSecond;
        idsInBlock = tasksPerSecond / workers < 1000 ? 1 : 1024;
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
            if (eventsInSlice >= writer.sliceEvents()) {
                writeSlice();
            }
        }
        writeSlice();
        return this;
    }

    private void submit() {
        Source source = submitters.get(random.nextInt(submitters.size()));
        Pending task = new Pending(nextId(source), time, kinds.get(random.nextInt(kinds.size())));
        tasks++;
        queue.add(task);
        int depth = queue.size();
        tell(source, sink -> sink.enqueued(task.time(), source, task.id(), Task.NONE, task.kind(), null, depth));
        wakeAt = Math.min(wakeAt, time + 30 + random.nextInt(100));
        nextArrival += gapMicros * random.nextExponential();
    }

    private long nextId(Source source) {
        long last = lastIds.getOrDefault(source, 0L);
        if (last % idsInBlock == 0) {
            last = idsTaken;
            idsTaken += idsInBlock;
        }
        lastIds.put(source, last + 1);
        return last + 1;
    }

    private void startQueued() {
        long now = time;
        while (!idle.isEmpty() && !queue.isEmpty()) {
            Pending task = queue.remove();
            Source worker = idle.remove();
            running.add(new Running(worker, task, time, time + (long) (runMicros * random.nextExponential())));
            waits.add(time - task.time());
            tell(worker, sink -> sink.started(now, worker, task.id(), task.kind(), null, now - task.time()));
        }
    }

    private void finish(Running done) {
        runs.add(time - done.start());
        tell(
                done.worker(),
                sink -> sink.completed(
                        done.end(),
                        done.worker(),
                        done.task().id(),
                        done.task().kind(),
                        null,
                        done.end() - done.start()));
        idle.add(done.worker());
        startQueued();
    }

    private void tell(Source source, Consumer<EventSink> event) {
        slice.computeIfAbsent(source, unused -> new ArrayList<>()).add(event);
        eventsInSlice++;
    }

    private void writeSlice() {
        List<Event> threadByThread = new ArrayList<>();
        writer.beginSlice();
        for (List<Consumer<EventSink>> ofThread : slice.values()) {
            for (Consumer<EventSink> event : ofThread) {
                event.accept(writer);
                event.accept(builder);
                threadByThread.add(builder.event());
            }
        }
        writer.endSlice();
        events.addAll(TimeOrder.merge(threadByThread));
        slice.clear();
        eventsInSlice = 0;
    }

    private void flush() {
        writeSlice();
        summary(Samples.status(time, Samples.POOL, tasks));
        if (time % Samples.SECOND == 0) {
            summary(Samples.window(time, 1, waits.build(), runs.build()));
        }
        summaryBytes += summaries.seal().length;
        writer.flush();
        nextFlush += Samples.SECOND / 10;
    }

    private void summary(Summary summary) {
        writer.summary(summary);
        summaries.add(summary);
    }

    List<Event> between(long since, long until) {
        return events.stream()
                .filter(event -> event.time() >= since && event.time() <= until)
                .toList();
    }
}
