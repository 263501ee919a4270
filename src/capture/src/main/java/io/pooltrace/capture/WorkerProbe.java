package io.pooltrace.capture;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.capture.model.ExitReason;
import io.pooltrace.capture.model.Outcome;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What one worker reports. A task's run lasts from {@link #taskStarting} to the worker's next report, so it includes
 * both hooks. A worker that finds another task waiting skips {@link #waiting}, and one clock reading serves as the end
 * of one task and the start of the next.
 */
public final class WorkerProbe {
    public final PoolProbe pool;

    /** For the reader's own use. */
    public @Nullable Object memo;

    // The links of the pool's list of workers, guarded by the tally's monitor.
    @Nullable
    WorkerProbe older;

    @Nullable
    WorkerProbe newer;

    // Written by the worker alone. Each write comes before a release store to its lane, so a reader soon sees it.
    long completed;
    long failed;
    private boolean running;

    /** The identity hash of the task that it runs. Only the worker uses it. */
    int taskHash;

    /** Null once it has exited. */
    private volatile @Nullable Thread thread;

    /** Posted by the creator or by the worker, whichever first knows that the thread started. Guarded by this. */
    private Note.@Nullable WorkerBirth birth;

    /** The latest session to have heard of this worker. Guarded by this. */
    private @Nullable Session knownTo;

    private final boolean scheduled;
    private final boolean audits;
    private boolean hasFirstTask;
    private boolean hadFirstTask;
    private @Nullable ThreadProbe self;
    private boolean startRecorded;
    private long idleSinceNanos = -1;
    private Outcome outcome = Outcome.COMPLETED;
    private @Nullable Failure failure;

    WorkerProbe(PoolProbe pool, Thread thread, boolean running) {
        this.running = running;
        this.pool = pool;
        this.thread = thread;
        this.scheduled = pool.scheduled;
        this.audits = pool.queue.cheapSize && !scheduled && pool.queue.capacity() != 0;
    }

    /** The worker that the current thread is, if it has reported as one and not yet exited. */
    public static @Nullable WorkerProbe current() {
        try {
            Session session = Capture.session;
            WorkerProbe worker = session == null ? null : ThreadProbe.current(session).worker;
            if (session == null || worker == null || worker.thread == null) {
                return null;
            }
            worker.self(session);
            return worker;
        } catch (Throwable fault) {
            Faults.latest = fault;
            return null;
        }
    }

    synchronized void expect(Note.WorkerBirth note) {
        birth = note;
        knownTo = note.creator.session;
        hasFirstTask = note.type != null;
        hadFirstTask = hasFirstTask;
        idleSinceNanos = note.nanos;
    }

    synchronized void announce() {
        Note.WorkerBirth note = birth;
        if (note != null) {
            birth = null;
            pool.tally.countBirth(note.core);
            pool.post(note.creator.session, note);
        }
    }

    /**
     * Tells a session that did not see this worker's birth about it, once. The worker does so before its first report,
     * so if another thread is earlier, the note is older than all of them.
     */
    synchronized void introduce(Session session) {
        Thread own = thread;
        if (knownTo != session && own != null) {
            knownTo = session;
            if (running) {
                ThreadProbe.foundWorking(session, own, this);
            }
            pool.post(session, new Note.WorkerFound(ThreadProbe.current(session).tick(), this, running));
        }
    }

    /** Called by the creating thread once {@code start} has returned, or has thrown. */
    public void launched(boolean started) {
        try {
            Session session = Capture.session;
            if (!started) {
                thread = null;
                pool.tally.remove(this, null);
                return;
            }
            announce();
            if (hadFirstTask && session != null) {
                Submissions.close(pool, ThreadProbe.current(session));
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    private ThreadProbe self(Session session) {
        ThreadProbe known = self;
        if (known == null || known.session != session) {
            if (known != null) {
                forgetTask(running);
            }
            introduce(session);
            known = ThreadProbe.current(session);
            known.worker = this;
            self = known;
        }
        return known;
    }

    /** Null if the heap has no room for it. The task that ends here is then counted all the same. */
    private @Nullable ThreadProbe selfOrSkip(Session session, boolean starting) {
        try {
            return self(session);
        } catch (OutOfMemoryError full) {
            Faults.latest = full;
            pool.lose(session, (running ? 1 : 0) + (starting ? 1 : 0));
            if (running) {
                countEnd();
            }
            return null;
        }
    }

    /** Between sessions a worker only keeps track of whether it is busy, for the next one to ask. */
    private void forgetTask(boolean busy) {
        running = busy;
        hasFirstTask = false;
        startRecorded = false;
        idleSinceNanos = -1;
        outcome = Outcome.COMPLETED;
        failure = null;
    }

    /** Call before {@code beforeExecute}. It also ends the previous task, if {@link #waiting} has not. */
    public void taskStarting(Runnable task) {
        try {
            Session session = Capture.session;
            ThreadProbe me = session == null ? null : selfOrSkip(session, true);
            if (me != null) {
                start(me, task);
            } else {
                forgetTask(true);
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    @NotInlined
    private void start(ThreadProbe me, Runnable task) {
        if (me.step() && audits && !hasFirstTask) {
            Submissions.audit(pool, me, Word.AUDIT_AT_START);
        }
        long nanos = me.nanos;
        int kind = Word.START;
        if (hasFirstTask) {
            hasFirstTask = false;
            kind = Word.START_FIRST;
        } else if (running && startRecorded && outcome == Outcome.COMPLETED) {
            completed++;
            kind = Word.FINISH_AND_START;
        } else if (running) {
            finish(me, nanos);
            nanos = ++me.nanos;
        }
        running = true;
        startRecorded = false;
        if (TaskType.isCancelled(task)) {
            outcome = Outcome.CANCELLED;
        }
        long lateNanos = scheduled && task instanceof Delayed due ? -due.getDelay(TimeUnit.NANOSECONDS) : 0;
        int events = Word.eventsIn(kind);
        Lane lane = me.begin(pool, false);
        if (lane == null) {
            pool.lose(me.session, events);
            return;
        }
        if (scheduled) {
            lane.number(Math.max(0, lateNanos));
        }
        taskHash = System.identityHashCode(task);
        lane.record(kind, nanos, taskHash);
        me.publish(lane, events);
        startRecorded = true;
    }

    /** Call before any wait for a task that may block. It ends the previous task, if there is one. */
    public void waiting() {
        try {
            Session session = Capture.session;
            ThreadProbe me = session == null ? null : selfOrSkip(session, false);
            if (me != null && running) {
                finish(me, me.tick());
            } else if (session == null || running) {
                forgetTask(false);
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    /** The task, or a hook around it, threw. The task ends here. */
    public void taskThrew(Throwable thrown) {
        failWith(Outcome.THREW, thrown, null);
        waiting();
    }

    /** The running task's exception went into its future. Ignored inside a rejection handler, which runs others. */
    public void futureFailed(Throwable thrown, @Nullable FailureGroup group) {
        ThreadProbe me = self;
        if (me != null && me.handlerDepth == 0) {
            failWith(Outcome.FAILED_IN_FUTURE, thrown, group);
        }
    }

    /** The running task's future was cancelled while it ran. */
    public void futureCancelled() {
        if (running && self != null && self.handlerDepth == 0) {
            outcome = Outcome.CANCELLED;
        }
    }

    /** The running task itself read the failure that {@link #futureFailed} told of, so that was some inner future. */
    void futureFailureRead(FailureGroup group) {
        if (outcome == Outcome.FAILED_IN_FUTURE && failure != null && failure.group == group) {
            outcome = Outcome.COMPLETED;
            failure = null;
        }
    }

    private void failWith(Outcome how, Throwable thrown, @Nullable FailureGroup group) {
        try {
            Session session = Capture.session;
            if (session != null && running) {
                // Ahead of all that takes memory, and again after, since a new session forgets it.
                outcome = how;
                failure = thrown instanceof OutOfMemoryError ? Failure.FULL_HEAP : null;
                self(session);
                outcome = how;
                failure = new Failure(session, thrown, group);
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    @NotInlined
    private void finish(ThreadProbe me, long nanos) {
        Outcome how = outcome;
        Failure cause = failure;
        running = false;
        idleSinceNanos = nanos;
        countEnd();
        Lane lane = me.begin(pool, false);
        if (lane == null) {
            pool.lose(me.session, 1);
            return;
        }
        if (cause != null) {
            lane.attach(cause);
        }
        lane.record(Word.FINISH, nanos, how.ordinal() | (startRecorded ? 0 : Word.START_UNSEEN));
        me.publish(lane, 1);
    }

    private void countEnd() {
        completed++;
        if (outcome != Outcome.COMPLETED) {
            failed += outcome == Outcome.CANCELLED ? 0 : 1;
            outcome = Outcome.COMPLETED;
            failure = null;
        }
    }

    /** Call when the worker no longer counts, before it terminates the pool or starts its own replacement. */
    public void exited(ExitReason reason, int workersLeft) {
        try {
            waiting();
            Session session = Capture.session;
            thread = null;
            pool.tally.remove(this, session == null ? null : reason);
            if (session != null) {
                long nanos = self(session).tick();
                long idleNanos = idleSinceNanos < 0 ? -1 : nanos - idleSinceNanos;
                pool.post(session, new Note.WorkerExit(nanos, this, reason, workersLeft, idleNanos));
            }
        } catch (OutOfMemoryError full) {
            pool.loseTo(full);
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    /** Its thread, or null once it has exited. */
    public @Nullable Thread thread() {
        return thread;
    }

    public boolean isRunning() {
        return running;
    }

    /** The tasks it has run to their end. */
    public long completed() {
        return completed;
    }
}
