package io.pooltrace.recorder.watch;

import io.pooltrace.recorder.stream.BusyPool;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Task;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares each worker with what it was doing when its pool was last sampled. */
final class WorkerHistory {
    /** {@code atFrameSince} and {@code onTaskSince} are when it was first known to be so. */
    record Seen(
            long time,
            long task,
            @Nullable String frame,
            long onTaskSince,
            long atFrameSince,
            long cpuNanos,
            int cpuPercent) {}

    private Map<Long, Seen> earlier = Map.of();
    private Map<Long, Seen> latest = Map.of();

    void beginSample() {
        earlier = latest;
        latest = new HashMap<>();
    }

    Seen see(BusyPool.Worker worker, ThreadView view, long time) {
        long thread = worker.thread().getId();
        Seen before = earlier.get(thread);
        Task task = worker.task();
        long id = task == null ? Task.NONE : task.id();
        String frame = view.frame();
        long onTaskSince = time - worker.runningMicros();
        long atFrameSince = time;
        int cpuPercent = Event.UNKNOWN;
        if (before != null) {
            // Tasks without an id are told apart by their start, where even that is known.
            boolean sameTask = before.task() == id && (task == null || onTaskSince <= before.time());
            if (sameTask && Objects.equals(frame, before.frame())) {
                atFrameSince = before.atFrameSince();
                onTaskSince = task == null ? before.onTaskSince() : onTaskSince;
            }
            if (before.cpuNanos() >= 0 && view.cpuNanos >= 0 && time > before.time()) {
                cpuPercent = (int) Math.min(100, (view.cpuNanos - before.cpuNanos()) / 10 / (time - before.time()));
            }
        }
        Seen seen = new Seen(time, id, frame, onTaskSince, atFrameSince, view.cpuNanos, cpuPercent);
        latest.put(thread, seen);
        return seen;
    }
}
