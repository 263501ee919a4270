package io.pooltrace.recording.format1;

import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.TaskKind;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the next common event will probably say. The writer kept one too, fed it the same events, forgot it at
 * each restart point, and wrote only the departures from it.
 *
 * <pre>
 * common event:  operation:2  asForecast:1  source:slotBits  time since the last event  [departures]
 * anything else: MORE:2  operation:2  ...
 * </pre>
 */
final class Forecast {
    static final int OPERATION_BITS = 2;
    static final int ENQUEUED = 0;
    static final int STARTED = 1;
    static final int COMPLETED = 2;
    static final int MORE = 3;

    /** Followed by the rest of a common event. */
    static final int REJECTED = MORE;

    static final int NEW_SOURCE = 1 << OPERATION_BITS | MORE;
    static final int GENERAL_EVENT = 2 << OPERATION_BITS | MORE;
    static final int END_OF_BLOCK = 3 << OPERATION_BITS | MORE;

    /** The latest submissions, indexed by the low bits of their ids. */
    private static final int RECENT = 2048;

    private final @Nullable Submission[] recent = new Submission[RECENT];

    private final Map<Integer, Queue> queues = new HashMap<>();

    private int slots;

    /** Enough bits for the number of any slot so far. */
    int slotBits;

    /** What is remembered of a pool. */
    static final class Queue {
        boolean handsOff;
        int depth;
        long lastEnqueued;
        long nextToStart;

        /** When the task that started last was submitted. */
        long headTime;

        int nextDepth() {
            return handsOff ? 0 : depth + 1;
        }
    }

    /** The labels of a task. */
    static class Labels {
        TaskKind kind = TaskKind.UNKNOWN;

        @Nullable
        String trace;

        final void set(TaskKind newKind, @Nullable String newTrace) {
            kind = newKind;
            trace = newTrace;
        }
    }

    private static final class Submission extends Labels {
        long task;
        long time;
    }

    /** What is remembered of a source: the last task that it submitted, and the last that it started. */
    static final class Slot {
        final Queue queue;
        final Labels submitted = new Labels();
        final Labels running = new Labels();
        long parent;
        long task;
        long startTime;

        @Nullable
        Rejection rejection;

        Slot(Queue queue) {
            this.queue = queue;
        }
    }

    Slot newSlot(PoolInfo pool) {
        Queue queue = queues.get(pool.id());
        if (queue == null) {
            queue = new Queue();
            queue.handsOff = pool.queueCapacity() == 0;
            queues.put(pool.id(), queue);
        }
        slotBits = Integer.SIZE - Integer.numberOfLeadingZeros(slots++);
        return new Slot(queue);
    }

    void enqueued(Slot slot, long time, long task, int depth) {
        Queue queue = slot.queue;
        queue.depth = depth;
        if (queue.nextToStart > queue.lastEnqueued || queue.nextToStart == 0) {
            queue.nextToStart = task;
        }
        queue.lastEnqueued = task;
        submitted(slot, time, task);
    }

    void submitted(Slot slot, long time, long task) {
        int index = (int) task & (RECENT - 1);
        Submission submission = recent[index];
        if (submission == null) {
            submission = new Submission();
            recent[index] = submission;
        }
        submission.task = task;
        submission.time = time;
        submission.set(slot.submitted.kind, slot.submitted.trace);
    }

    /** Returns the likely wait of a task that starts, and leaves its likely labels in the slot. */
    long starting(Slot slot, long time, long task) {
        Submission submission = recent[(int) task & (RECENT - 1)];
        if (submission == null || submission.task != task) {
            return time - slot.queue.headTime;
        }
        slot.running.set(submission.kind, submission.trace);
        return time - submission.time;
    }

    static void started(Slot slot, long time, long task, long waitMicros) {
        Queue queue = slot.queue;
        queue.depth = Math.max(0, queue.depth - 1);
        queue.nextToStart = task + 1;
        queue.headTime = time - waitMicros;
        slot.task = task;
        slot.startTime = time;
    }
}
