package io.pooltrace.recorder.stream;

import io.pooltrace.capture.LaneCursor;
import io.pooltrace.capture.TaskType;
import io.pooltrace.capture.Word;
import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.RejectReason;
import io.pooltrace.capture.model.Removal;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;

/** Reads what submitters wrote: gives each submission its id, and turns its decision into an event. */
final class Admissions {
    /** Rejections further apart than this are separate incidents. */
    private static final long INCIDENT_GAP_MICROS = 600_000_000;

    private static final Removal[] REMOVALS = Removal.values();

    private final Output output;
    private final Timeline timeline;
    private final Kinds kinds;
    private final Queued scratch = new Queued();
    private long lastId;

    /** Whether the cursor has moved on from a submission that is still being read. */
    private boolean readAhead;

    Admissions(Output output, Timeline timeline, Kinds kinds) {
        this.output = output;
        this.timeline = timeline;
        this.kinds = kinds;
    }

    /** Reads a submission and, if that lies right after it, its decision. Returns whether the lane has more. */
    @NotInlined
    boolean submitted(LaneCursor cursor, ThreadState.Acting acting) {
        ThreadState thread = acting.thread;
        long nanos = cursor.nanos;
        int hash = cursor.payload;
        boolean again = cursor.kind == Word.RESUBMIT;
        // The next run of a periodic task is not a child of the last.
        long parent = cursor.kind == Word.REPEAT ? Task.NONE : thread.parent();
        long id = again && thread.lastHash == hash ? thread.lastId : Task.NONE;
        int kind = kinds.of(cursor.type, cursor.attachment);
        scratch.set(id, nanos / 1000, kind, parent == Task.NONE ? 0 : thread.parentSlot(), cursor.trace);
        acting.pool.queueMoved(nanos);

        boolean more = cursor.next();
        if (more && cursor.contextMemo == acting && isDecision(cursor.kind)) {
            return decide(cursor, acting, nanos, hash, parent, scratch);
        }
        readAhead = true;
        Undecided submission = new Undecided(acting.pool, acting.source(), nanos, hash, parent);
        submission.task.set(id, scratch.micros, kind, scratch.parentSlot, scratch.trace);
        thread.awaitDecision(submission);
        readAhead = false;
        return more;
    }

    /** After a failure: whether it lost a decision, and left the cursor on a record that is still unread. */
    boolean abandon() {
        boolean was = readAhead;
        readAhead = false;
        return was;
    }

    private static boolean isDecision(int kind) {
        return kind >= Word.ENQUEUED && kind <= Word.REJECTED;
    }

    /** Reads a decision that came apart from its submission. */
    @NotInlined
    boolean decided(LaneCursor cursor, ThreadState.Acting acting) {
        Undecided submission = acting.thread.takeUndecided();
        if (submission == null
                || submission.pool != acting.pool
                || (submission.started && cursor.kind != Word.REJECTED)) {
            return cursor.next();
        }
        return decide(cursor, acting, submission.nanos, submission.hash, submission.parent, submission.task);
    }

    private boolean decide(
            LaneCursor cursor, ThreadState.Acting acting, long submitNanos, int hash, long parent, Queued task) {
        if (cursor.kind == Word.CLOSED) {
            return cursor.next();
        }
        admit(acting.pool, task);
        acting.thread.decided(task.id, hash, cursor.kind == Word.REJECTED);
        if (cursor.kind == Word.REJECTED) {
            return rejected(cursor, acting, hash, parent, task);
        }
        acting.pool.queue.add(hash, task);
        acting.pool.offers.saw(acting, submitNanos, cursor.nanos, timeline.reachedNanos(), cursor.payload);
        enqueued(acting.pool, acting.source(), parent, task, cursor.payload);
        return cursor.next();
    }

    /** Gives the task its id, unless it has one from before a handler submitted it again. */
    void admit(PoolState pool, Queued task) {
        if (task.id == Task.NONE) {
            task.id = admit(pool, task.kind, 1);
        }
    }

    /** Counts new tasks, and gives the first of their ids. */
    long admit(PoolState pool, int kind, int count) {
        OpenWindow window = pool.window();
        window.count(Counter.SUBMITTED, count);
        window.load(kind).submitted += count;
        lastId += count;
        return lastId - count + 1;
    }

    private void enqueued(PoolState pool, Source source, long parent, Queued task, int measuredDepth) {
        int depth = pool.enqueuedAt(measuredDepth, 0);
        pool.window().count(Counter.ENQUEUED);
        output.enqueued(timeline.next(task.micros), source, task.id, parent, kinds.get(task.kind), task.trace, depth);
    }

    /** Finds the submission of a task that has left the queue. Its id is none if that is not known. */
    void match(PoolState pool, int hash, long nanos, Queued into) {
        pool.tasksLeft(1, nanos);
        if (!pool.queue.take(hash, nanos / 1000, into)) {
            matchElsewhere(pool, hash, into);
        }
    }

    @NotInlined
    private void matchElsewhere(PoolState pool, int hash, Queued into) {
        for (int i = 0; i < pool.undecided.size(); i++) {
            Undecided submission = pool.undecided.get(i);
            if (submission.hash == hash) {
                Queued task = submission.task;
                pool.undecided.remove(i);
                submission.started = true;
                admit(pool, task);
                enqueued(pool, submission.source, submission.parent, task, Event.UNKNOWN);
                into.set(task.id, task.micros, task.kind, task.parentSlot, task.trace);
                return;
            }
        }
        if (pool.queue.takeRejected(hash, into)) {
            pool.window().count(Counter.REQUEUED);
        }
    }

    @NotInlined
    private boolean rejected(LaneCursor cursor, ThreadState.Acting acting, int hash, long parent, Queued task) {
        PoolState pool = acting.pool;
        int payload = cursor.payload;
        TaskType policy = cursor.policy;
        int workers = cursor.workers;
        boolean more = cursor.next();
        readAhead = true;

        Fate fate = Word.fateOf(payload);
        if (fate == Fate.HANDED_OVER && more && cursor.contextMemo == acting) {
            // What the thread wrote next tells what the handler did. If it has not returned, that stays open.
            if (cursor.kind == Word.HANDLED) {
                fate = Word.fateOf(cursor.payload);
            } else if (cursor.kind == Word.RESUBMIT) {
                fate = Fate.RESUBMITTED;
            }
        }
        if (fate == Fate.HANDED_OVER || fate == Fate.THROWN) {
            pool.queue.addRejected(hash, task);
        }
        Rejection rejection = describe(pool, payload, fate, policy, workers);
        count(pool, rejection, task, (payload & Word.OF_FUTURE) != 0);
        long time = timeline.next(task.micros);
        if (task.micros - pool.series.lastRejectionMicros > INCIDENT_GAP_MICROS
                && rejection.reason() != RejectReason.SHUT_DOWN) {
            output.incident(time);
        }
        pool.series.lastRejectionMicros = task.micros;
        if (rejection.reason() == RejectReason.SHUT_DOWN && pool.ownSeries && !pool.rejectedAfterShutdown) {
            // Who still submits, and since when, must outlive the detail.
            pool.rejectedAfterShutdown = true;
            Task first = new Task(task.id, parent, kinds.get(task.kind), null);
            output.summary(new Summary.Milestone(
                    new Event.TaskRejected(time, pool.info, acting.source().thread(), first, rejection)));
        }
        output.rejected(time, acting.source(), task.id, parent, kinds.get(task.kind), task.trace, rejection);
        readAhead = false;
        return more;
    }

    private static Rejection describe(PoolState pool, int payload, Fate fate, TaskType policy, int workers) {
        RejectReason reason = Word.reasonOf(payload);
        int depth = Word.depthOf(payload) < 0 ? pool.depth() : Word.depthOf(payload);
        if (reason != RejectReason.SHUT_DOWN
                && pool.probe.queue.refusesOnlyWhenFull
                && pool.info.queueCapacity() >= 0) {
            // Workers may have made room between the refusal and the reading.
            depth = pool.info.queueCapacity();
        }
        // A worker that counts but has not been announced yet is starting, with the task it was made for.
        int starting = Math.max(0, workers - pool.workers);
        // What a hand-off queue took is already with a worker, which may still be waking.
        int waking = pool.info.queueCapacity() == 0 ? pool.queue.depth() : 0;
        int busy = Math.min(workers, pool.busy + starting + waking);
        int max = pool.settings.max();
        Rejection last = pool.lastPolicy == policy ? pool.lastRejection : null;
        if (last != null
                && last.reason() == reason
                && last.fate() == fate
                && last.workers() == workers
                && last.busy() == busy
                && last.max() == max
                && last.depth() == depth) {
            return last;
        }
        String name = last != null ? last.policy() : Kinds.policyName(policy.className);
        pool.lastPolicy = policy;
        pool.lastRejection = new Rejection(reason, fate, name, workers, busy, max, depth);
        return pool.lastRejection;
    }

    private static void count(PoolState pool, Rejection rejection, Queued task, boolean future) {
        OpenWindow window = pool.window();
        window.count(Counter.REJECTED);
        window.load(task.kind).rejected++;
        pool.sawDepth(rejection.depth());
        if (rejection.fate() == Fate.DISCARDED) {
            countDiscard(window, future);
        }
        if (rejection.reason() == RejectReason.SHUT_DOWN) {
            window.count(Counter.REJECTED_AFTER_SHUTDOWN);
        } else if (rejection.reason() == RejectReason.NO_THREAD) {
            window.count(Counter.REJECTED_NO_THREAD);
        } else if (rejection.busy() < rejection.workers()) {
            window.count(Counter.REJECTED_WHILE_IDLE);
        } else {
            if (task.micros - pool.lastRejectionMicros > Runs.FINISHING_MICROS) {
                pool.lastRejectionMicros = task.micros;
                pool.rejectionsWhileBusy = 0;
            }
            pool.rejectionsWhileBusy++;
        }
    }

    private static void countDiscard(OpenWindow window, boolean future) {
        window.count(Counter.DISCARDED);
        window.count(Counter.DISCARDED_FUTURES, future ? 1 : 0);
    }

    @NotInlined
    void handled(LaneCursor cursor, ThreadState.Acting acting) {
        Fate fate = Word.fateOf(cursor.payload);
        // A handler that leaves a future done has run it, unless it queued it and a worker was quick.
        boolean ranByHand = fate == Fate.HANDED_OVER
                && (cursor.payload & Word.OF_FUTURE) != 0
                && (!acting.thread.lastWasRejected
                        || acting.pool.queue.forgetRejected(acting.thread.lastHash, scratch));
        if (fate == Fate.RAN_ON_CALLER || ranByHand) {
            WorkerState worker = acting.thread.worker;
            acting.pool
                    .window()
                    .ranOnCaller(acting.group(), worker == null ? 0 : worker.pool.series.id, cursor.number / 1000);
        } else if (fate == Fate.HANDED_OVER) {
            acting.pool.window().count(Counter.HANDED_OVER);
        }
    }

    @NotInlined
    void removed(LaneCursor cursor, ThreadState.Acting acting) {
        PoolState pool = acting.pool;
        Removal removal = REMOVALS[(int) cursor.number & (Word.OF_FUTURE - 1)];
        match(pool, cursor.payload, cursor.nanos, scratch);
        if (removal == Removal.DISCARDED) {
            countDiscard(pool.window(), (cursor.number & Word.OF_FUTURE) != 0);
        } else {
            pool.window().count(removal == Removal.DRAINED ? Counter.DRAINED : Counter.REMOVED);
        }
        boolean known = scratch.id != Task.NONE;
        TaskKind kind = kinds.get(known ? scratch.kind : kinds.of(cursor.type, null));
        Task task = new Task(scratch.id, Task.NONE, kind, known ? scratch.trace : null);
        output.event(
                new Event.TaskRemoved(timeline.next(cursor.nanos / 1000), pool.info, cursor.threadName, task, removal));
    }

    @NotInlined
    void audited(LaneCursor cursor, PoolState pool, LaneMerge lanes) {
        long micros = cursor.nanos / 1000;
        // A size says nothing exact if a task came or went while it was read.
        if (pool.lastMoveNanos >= cursor.nanos - cursor.number) {
            return;
        }
        int before = pool.queue.depth();
        // Any other active thread may be a submitter between its report and its offer.
        int submitters = lanes.active() - 1;
        int inHand = pool.workers + submitters;
        int harmless = pool.probe.queue.cheapSize ? inHand : 0;
        if (cursor.kind == Word.AUDIT_AT_START) {
            inHand = Math.max(0, pool.workers - 1) + (pool.offers.mayLag(cursor.nanos) ? submitters : 0);
            harmless = pool.offers.seemsToLag(cursor.nanos, before - cursor.payload) ? submitters : 0;
            harmless += before - cursor.payload > harmless ? lanes.takenEarlier(cursor) : 0;
        }
        pool.queue.servedBy(pool.workers);
        int left = pool.queue.audit(cursor.payload, micros, inHand, harmless, pool.undecided.size());
        if (cursor.kind == Word.AUDIT_AT_START) {
            pool.queue.settle();
        }
        if (micros <= pool.lostUntilMicros) {
            pool.queue.eventsLost();
        }
        if (pool.queue.depth() != before || pool.probe.queue.capacity() != pool.info.queueCapacity()) {
            pool.window().count(Counter.LEFT_UNSEEN, left);
            pool.sawDepth(pool.depth());
        }
    }
}
