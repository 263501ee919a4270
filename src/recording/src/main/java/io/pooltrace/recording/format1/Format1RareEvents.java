package io.pooltrace.recording.format1;

import static io.pooltrace.recording.format1.Format1Fields.required;

import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventType;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.store.DamageException;
import org.jspecify.annotations.Nullable;

/** The general form of an event, which predicts nothing. Rare events and milestones use it. */
final class Format1RareEvents {
    private Format1RareEvents() {}

    static Event read(Format1Fields in) throws DamageException {
        EventType type = in.oneOf(Ordinals.EVENT_TYPES);
        long time = in.time();
        PoolInfo pool = in.optionalPool();
        String thread = in.optionalText();
        Task task = readTask(in);
        if (type == EventType.EVENTS_LOST) {
            return new Event.EventsLost(time, in.signedAmount());
        }
        if (type == EventType.NOTICE) {
            return new Event.Notice(time, pool, in.flag(), in.text());
        }
        return readOfPool(in, type, time, required(pool), required(thread), task);
    }

    private static Event readOfPool(
            Format1Fields in, EventType type, long time, PoolInfo pool, String thread, @Nullable Task task)
            throws DamageException {
        return switch (type) {
            case CORE_THREAD_CREATED, NON_CORE_THREAD_CREATED ->
                new Event.WorkerCreated(
                        time,
                        pool,
                        thread,
                        task,
                        in.text(),
                        type == EventType.CORE_THREAD_CREATED,
                        in.signedInt(),
                        in.signedInt(),
                        in.oneOf(Ordinals.SPAWN_REASONS));
            case IDLE_WORKER_EXITED, WORKER_EXITED ->
                new Event.WorkerExited(
                        time,
                        pool,
                        thread,
                        in.oneOf(Ordinals.EXIT_REASONS),
                        in.signedAmount(),
                        in.signedAmount(),
                        in.signedInt(),
                        in.signedInt());
            case TASK_ENQUEUED -> new Event.TaskEnqueued(time, pool, thread, required(task), in.signedInt());
            case TASK_REJECTED -> new Event.TaskRejected(time, pool, thread, required(task), in.rejection());
            case TASK_STARTED -> new Event.TaskStarted(time, pool, thread, required(task), in.signedAmount());
            case TASK_FINISHED ->
                new Event.TaskFinished(
                        time,
                        pool,
                        thread,
                        required(task),
                        in.signedAmount(),
                        in.oneOf(Ordinals.OUTCOMES),
                        in.optionalText(),
                        in.optionalText());
            case TASK_REMOVED -> new Event.TaskRemoved(time, pool, thread, required(task), in.oneOf(Ordinals.REMOVALS));
            default ->
                new Event.PoolChanged(time, type, pool, thread, in.settings(), in.optionalText(), in.optionalText());
        };
    }

    private static @Nullable Task readTask(Format1Fields in) throws DamageException {
        if (!in.flag()) {
            return null;
        }
        long id = in.lastTask + in.signedAmount();
        in.lastTask = Math.max(in.lastTask, id);
        return new Task(id, in.flag() ? id - in.signedAmount() : Task.NONE, in.kind(), in.literal());
    }
}
