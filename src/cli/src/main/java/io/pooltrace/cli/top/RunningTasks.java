package io.pooltrace.cli.top;

import io.pooltrace.cli.Run;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Event.TaskStarted;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.store.EventCursor;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The tasks of some pools that have started and not finished, from the tail of the recording. */
final class RunningTasks implements AutoCloseable {
    private static final long FIRST_LOOK_BACK = 2_000_000;
    private static final int WIDENING = 4;

    /** A second or so of reading. The search goes no further back than this many events. */
    private static final long EVENT_BUDGET = 8_000_000;

    private static final int MOST_TASKS = 20_000;

    private final Predicate<PoolInfo> chosen;
    private final EventCursor cursor;

    /** By task id or, where that is not known, by worker. */
    private final Map<Object, TaskStarted> running = new HashMap<>();

    private long knownSince;
    private long eventsRead;

    private RunningTasks(Run run, Predicate<PoolInfo> chosen, long since) {
        this.chosen = chosen;
        knownSince = since;
        cursor = run.recording().follow(since, Long.MAX_VALUE);
        readAvailable();
    }

    /** Looks ever further back until {@code busy} workers are accounted for. */
    static RunningTasks find(Run run, Predicate<PoolInfo> chosen, int busy) {
        for (long back = FIRST_LOOK_BACK; ; back *= WIDENING) {
            long since = run.history().end() - back;
            RunningTasks tasks = new RunningTasks(run, chosen, since);
            boolean hopeless = since <= run.history().start()
                    || tasks.knownSince > since
                    || tasks.eventsRead * WIDENING > EVENT_BUDGET;
            if (hopeless || tasks.running.size() >= busy) {
                return tasks;
            }
            tasks.close();
        }
    }

    void refresh() throws InterruptedException {
        if (cursor.awaitMore()) {
            readAvailable();
        }
    }

    private void readAvailable() {
        for (Event event = cursor.next(); event != null; event = cursor.next()) {
            eventsRead++;
            if (event instanceof TaskStarted started && chosen.test(started.pool()) && running.size() < MOST_TASKS) {
                running.put(keyOf(started.task(), started.pool(), started.thread()), started);
            } else if (event instanceof Event.TaskFinished finished && chosen.test(finished.pool())) {
                running.remove(keyOf(finished.task(), finished.pool(), finished.thread()));
            } else if (event instanceof Event.EventsLost) {
                // Their finishes may be among the lost, and a task must not be shown as stuck for that.
                running.clear();
                knownSince = event.time();
            }
        }
    }

    private static Object keyOf(Task task, PoolInfo pool, String worker) {
        return task.id() == Task.NONE ? List.of(pool.id(), worker) : task.id();
    }

    List<TaskStarted> oldestFirst() {
        return running.values().stream()
                .sorted(Comparator.comparingLong(TaskStarted::time))
                .toList();
    }

    /** Tasks that began before this are not among them. */
    long knownSince() {
        return knownSince;
    }

    @Override
    public void close() {
        cursor.close();
    }
}
