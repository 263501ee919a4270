package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.FieldReader.required;

import io.pooltrace.capture.model.ExitReason;
import io.pooltrace.capture.model.Outcome;
import io.pooltrace.capture.model.Removal;
import io.pooltrace.capture.model.SpawnReason;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventType;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Task;
import org.jspecify.annotations.Nullable;

/** The general form of an event, which predicts nothing. Rare events and milestones use it. */
final class EventCodec {
    private static final EventType[] TYPES = EventType.values();

    private EventCodec() {}

    static void write(FieldWriter out, Event event) {
        out.choice(event.type());
        out.time(event.time());
        out.pool(event.pool());
        out.text(event.thread());
        writeTask(out, event.task());
        if (event instanceof Event.WorkerCreated created) {
            out.text(created.worker());
            out.signedAmount(created.workers());
            out.signedAmount(created.limit());
            out.choice(created.reason());
        } else if (event instanceof Event.PoolChanged changed) {
            out.settings(changed.settings());
            out.text(changed.site());
            out.text(changed.how());
        } else if (event instanceof Event.WorkerExited exited) {
            out.choice(exited.reason());
            out.signedAmount(exited.idleMicros());
            out.signedAmount(exited.tasksRun());
            out.signedAmount(exited.workers());
            out.signedAmount(exited.core());
        } else if (event instanceof Event.TaskFinished finished) {
            out.signedAmount(finished.runMicros());
            out.choice(finished.outcome());
            out.text(finished.exception());
            out.text(finished.message());
        } else if (event instanceof Event.TaskRemoved removed) {
            out.choice(removed.removal());
        } else if (event instanceof Event.Notice notice) {
            out.flag(notice.warning());
            out.text(notice.text());
        } else if (event instanceof Event.EventsLost lost) {
            out.signedAmount(lost.count());
        } else if (event instanceof Event.TaskEnqueued enqueued) {
            out.signedAmount(enqueued.depth());
        } else if (event instanceof Event.TaskRejected rejected) {
            out.rejection(rejected.rejection());
        } else {
            out.signedAmount(((Event.TaskStarted) event).waitMicros());
        }
    }

    static Event read(FieldReader in) throws DamageException {
        EventType type = in.oneOf(TYPES);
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
            FieldReader in, EventType type, long time, PoolInfo pool, String thread, @Nullable Task task)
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
                        in.oneOf(SpawnReason.values()));
            case IDLE_WORKER_EXITED, WORKER_EXITED ->
                new Event.WorkerExited(
                        time,
                        pool,
                        thread,
                        in.oneOf(ExitReason.values()),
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
                        in.oneOf(Outcome.values()),
                        in.optionalText(),
                        in.optionalText());
            case TASK_REMOVED -> new Event.TaskRemoved(time, pool, thread, required(task), in.oneOf(Removal.values()));
            default ->
                new Event.PoolChanged(time, type, pool, thread, in.settings(), in.optionalText(), in.optionalText());
        };
    }

    private static void writeTask(FieldWriter out, @Nullable Task task) {
        out.flag(task != null);
        if (task != null) {
            out.signedAmount(task.id() - out.lastTask);
            out.lastTask = Math.max(out.lastTask, task.id());
            if (out.flag(task.parent() != Task.NONE)) {
                out.signedAmount(task.id() - task.parent());
            }
            out.kind(task.kind());
            out.literal(task.trace());
        }
    }

    private static @Nullable Task readTask(FieldReader in) throws DamageException {
        if (!in.flag()) {
            return null;
        }
        long id = in.lastTask + in.signedAmount();
        in.lastTask = Math.max(in.lastTask, id);
        return new Task(id, in.flag() ? id - in.signedAmount() : Task.NONE, in.kind(), in.literal());
    }
}
