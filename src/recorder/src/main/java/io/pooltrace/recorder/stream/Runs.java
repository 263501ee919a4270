package io.pooltrace.recorder.stream;

import io.pooltrace.capture.Failure;
import io.pooltrace.capture.LaneCursor;
import io.pooltrace.capture.Note;
import io.pooltrace.capture.Word;
import io.pooltrace.capture.WorkerProbe;
import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.capture.model.ExitReason;
import io.pooltrace.capture.model.Outcome;
import io.pooltrace.capture.model.Trait;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads what workers wrote: their births and exits, and the start and end of each task. */
final class Runs {
    /** A worker that finishes this soon after a rejection was as good as free. */
    static final long FINISHING_MICROS = 1000;

    private static final Outcome[] OUTCOMES = Outcome.values();

    private final Output output;
    private final Timeline timeline;
    private final Kinds kinds;
    private final PoolBook book;
    private final Admissions admissions;

    /** Slot 0 stays empty. */
    private final List<@Nullable WorkerState> slots = new ArrayList<>(Collections.singleton(null));

    private final ArrayDeque<Integer> freeSlots = new ArrayDeque<>();

    Runs(Output output, Timeline timeline, Kinds kinds, PoolBook book, Admissions admissions) {
        this.output = output;
        this.timeline = timeline;
        this.kinds = kinds;
        this.book = book;
        this.admissions = admissions;
    }

    static @Nullable WorkerState known(WorkerProbe probe, PoolState pool) {
        return probe.memo instanceof WorkerState worker && worker.pool == pool ? worker : null;
    }

    private WorkerState of(@Nullable WorkerProbe probe, PoolState pool) {
        WorkerState worker = probe == null ? null : known(probe, pool);
        if (worker != null) {
            return worker;
        }
        worker = new WorkerState(pool);
        if (!freeSlots.isEmpty()) {
            worker.slot = freeSlots.removeLast();
            slots.set(worker.slot, worker);
        } else if (slots.size() < TaskTable.MOST_SLOTS) {
            worker.slot = slots.size();
            slots.add(worker);
        }
        if (probe != null) {
            probe.memo = worker;
        }
        return worker;
    }

    private WorkerState worker(LaneCursor cursor, ThreadState.Acting acting) {
        WorkerState worker = acting.thread.worker;
        if (worker == null || worker.pool != acting.pool) {
            WorkerProbe probe = cursor.thread.worker();
            worker = of(probe != null && probe.pool == cursor.pool ? probe : null, acting.pool);
            acting.thread.worker = worker;
        }
        return worker;
    }

    void born(Note.WorkerBirth birth) {
        long micros = birth.nanos / 1000;
        PoolState pool = book.of(birth.worker.pool, micros);
        book.refresh(pool);
        pool.window().count(birth.core ? Counter.CORE_THREADS_CREATED : Counter.NON_CORE_THREADS_CREATED);
        pool.addWorkers(1);
        WorkerState worker = of(birth.worker, pool);
        Task task = null;
        if (birth.type != null) {
            ThreadState creator = ThreadState.of(birth.creator);
            long id = birth.resubmitted && creator.lastHash == birth.hash ? creator.lastId : Task.NONE;
            worker.task.set(id, micros, kinds.of(birth.type, birth.sample), creator.parentSlot(), birth.trace);
            admissions.admit(pool, worker.task);
            worker.setBusy(true, micros);
            task = new Task(worker.task.id, creator.parent(), kinds.get(worker.task.kind), birth.trace);
        }
        output.event(new Event.WorkerCreated(
                timeline.next(micros),
                pool.info,
                birth.threadName,
                task,
                birth.workerName,
                birth.core,
                birth.workers,
                birth.limit,
                birth.reason));
    }

    void found(Note.WorkerFound found) {
        long micros = found.nanos / 1000;
        PoolState pool = book.of(found.worker.pool, micros);
        pool.window();
        pool.addWorkers(1);
        WorkerState worker = of(found.worker, pool);
        worker.found = true;
        worker.running = found.busy;
        worker.startMicros = micros;
        worker.task.setUnknown();
        worker.setBusy(found.busy, micros);
    }

    void exited(Note.WorkerExit exit) {
        long micros = exit.nanos / 1000;
        PoolState pool = book.of(exit.worker.pool, micros);
        pool.window().count(exit.reason == ExitReason.IDLE ? Counter.IDLE_EXITS : Counter.OTHER_EXITS);
        pool.addWorkers(-1);
        WorkerState worker = known(exit.worker, pool);
        if (worker != null) {
            worker.running = false;
            worker.setBusy(false, micros);
            if (worker.slot != 0) {
                slots.set(worker.slot, null);
                freeSlots.addLast(worker.slot);
                worker.slot = 0;
            }
        }
        long idle = exit.idleNanos < 0 ? Event.UNKNOWN : exit.idleNanos / 1000;
        output.event(new Event.WorkerExited(
                timeline.next(micros),
                pool.info,
                exit.threadName,
                exit.reason,
                idle,
                worker != null && worker.found ? Event.UNKNOWN : exit.worker.completed(),
                exit.workersLeft,
                pool.settings.core()));
    }

    @NotInlined
    void started(LaneCursor cursor, ThreadState.Acting acting) {
        PoolState pool = acting.pool;
        WorkerState worker = worker(cursor, acting);
        long micros = cursor.nanos / 1000;
        OpenWindow window = pool.window();
        if (cursor.kind == Word.FINISH_AND_START) {
            long run = endRun(worker, micros, true);
            window.finished(worker.task.kind, run);
            completed(acting, worker.task, micros, run);
        }
        Queued task = worker.task;
        if (cursor.kind != Word.START_FIRST) {
            admissions.match(pool, cursor.payload, cursor.nanos, task);
        }
        long wait = Queued.waited(task.micros, micros);
        if (task.id == Task.NONE) {
            wait = Event.UNKNOWN;
            task.setTrace(null);
        } else if (task.parentSlot != 0 && !pool.info.has(Trait.DELAYED)) {
            chargeParent(task, pool, micros);
        }
        if (pool.info.has(Trait.DELAYED)) {
            wait = cursor.number / 1000;
        }
        if (wait < 0) {
            window.count(Counter.UNKNOWN_WAITS);
        } else {
            window.waited(task.kind, wait);
        }
        worker.running = true;
        worker.startMicros = micros;
        worker.setBusy(true, micros);
        output.started(timeline.next(micros), acting.source(), task.id, kinds.get(task.kind), task.trace, wait);
    }

    /** If the submitter is still on the same task, that task spent this wait, or the part not yet charged. */
    private void chargeParent(Queued child, PoolState pool, long micros) {
        WorkerState parent = slots.get(child.parentSlot);
        if (parent != null && parent.running && parent.startMicros <= child.micros) {
            long waited = Math.max(0, micros - Math.max(child.micros, parent.childWaitUntil));
            parent.pool.window().childStarted(pool.series.id, waited);
            parent.childWaitUntil = micros;
        }
    }

    @NotInlined
    void finished(LaneCursor cursor, ThreadState.Acting acting) {
        WorkerState worker = worker(cursor, acting);
        long micros = cursor.nanos / 1000;
        OpenWindow window = acting.pool.window();
        long run = endRun(worker, micros, (cursor.payload & Word.START_UNSEEN) == 0);
        Queued task = worker.task;
        OpenWindow.Load load = window.finished(task.kind, run);
        worker.setBusy(false, micros);
        Outcome outcome = OUTCOMES[cursor.payload & (Word.START_UNSEEN - 1)];
        if (outcome == Outcome.COMPLETED) {
            completed(acting, task, micros, run);
            return;
        }
        window.count(outcome == Outcome.CANCELLED ? Counter.CANCELLED : Counter.FAILED);
        load.failed += outcome == Outcome.CANCELLED ? 0 : 1;
        Failure failure = cursor.attachment instanceof Failure attached ? attached : null;
        if (failure != null && failure.group != null && failure.group.type == null && task.id != Task.NONE) {
            failure.group.type = kinds.get(task.kind).type();
        }
        output.event(new Event.TaskFinished(
                timeline.next(micros),
                acting.pool.info,
                cursor.threadName,
                new Task(task.id, Task.NONE, kinds.get(task.kind), task.trace),
                run,
                outcome,
                failure == null ? null : failure.exception,
                failure == null ? null : failure.message));
    }

    /** Gives the run time. If the start was lost, the task becomes unknown. */
    private static long endRun(WorkerState worker, long micros, boolean startSeen) {
        PoolState pool = worker.pool;
        if (pool.rejectionsWhileBusy > 0) {
            if (micros - pool.lastRejectionMicros <= FINISHING_MICROS) {
                pool.window().count(Counter.REJECTED_WHILE_FINISHING, pool.rejectionsWhileBusy);
            }
            pool.rejectionsWhileBusy = 0;
        }
        boolean known = startSeen && worker.running;
        worker.running = false;
        if (!known) {
            worker.task.setUnknown();
        }
        return known ? micros - worker.startMicros : Event.UNKNOWN;
    }

    private void completed(ThreadState.Acting acting, Queued task, long micros, long run) {
        output.completed(timeline.next(micros), acting.source(), task.id, kinds.get(task.kind), task.trace, run);
    }
}
