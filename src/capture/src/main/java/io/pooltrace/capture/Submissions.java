package io.pooltrace.capture;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.RejectReason;
import io.pooltrace.capture.model.Removal;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a submitting thread reports. {@link #submitting} comes first, before the pool looks at the task, and then one
 * decision: {@link #enqueued}, a worker launched with the task, {@link #rejecting}, or {@link #failed}.
 */
public final class Submissions {

    private Submissions() {}

    public static void submitting(PoolProbe pool, Runnable task) {
        try {
            submit(pool, task, Word.SUBMIT);
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    /** As {@link #submitting}, for a periodic task that puts itself back. */
    public static void repeating(PoolProbe pool, Runnable task) {
        try {
            submit(pool, task, Word.REPEAT);
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    @NotInlined
    private static void submit(PoolProbe pool, Runnable task, int firstKind) {
        Session session = Capture.session;
        if (session == null) {
            return;
        }
        ThreadProbe thread = ThreadProbe.currentIfRoom(session);
        if (thread == null) {
            // Its decision moves it to the right count, and is lost.
            pool.hadUnknownSubmitter = true;
            pool.tally.otherSubmissions.incrementAndGet();
            pool.lose(session, 1);
            return;
        }
        thread.undecided++;
        thread.undecidedRecorded <<= 1;
        thread.threadRefused = false;
        int hash = System.identityHashCode(task);
        int kind = firstKind;
        if (kind == Word.RESUBMIT || (thread.rejectedBy == pool && thread.rejectedHash == hash)) {
            kind = Word.RESUBMIT;
            thread.resubmitted = true;
            pool.tally.otherSubmissions.decrementAndGet();
        }
        TaskType type = TaskType.ofTask(task, thread);
        String trace = kind == Word.REPEAT ? null : trace();
        Throwable sample = kind == Word.SUBMIT ? sample(pool, thread, type) : null;
        if (thread.step() && pool.queue.cheapSize) {
            audit(pool, thread, Word.AUDIT);
        }
        thread.submitNanos = thread.nanos;
        Lane lane = thread.begin(pool, false);
        if (lane != null) {
            lane.type(type);
            lane.trace(trace);
            if (sample != null) {
                lane.attach(sample);
            }
            lane.record(kind, thread.nanos, hash);
            thread.publish(lane, 0);
            thread.undecidedRecorded |= 1;
        }
    }

    private static @Nullable String trace() {
        Supplier<@Nullable String> source = Capture.traceIds;
        return source == null ? null : source.get();
    }

    /** The stack is only filled in here; the reader turns it into frames. */
    private static @Nullable Throwable sample(PoolProbe pool, ThreadProbe thread, TaskType type) {
        boolean chosen = pool.sampleAllowance > 0 && (thread.nextRandom() & pool.sampleMask) == 0;
        return chosen || type.samplesOwed > 0 ? takeSample(pool, thread, type) : null;
    }

    @NotInlined
    private static @Nullable Throwable takeSample(PoolProbe pool, ThreadProbe thread, TaskType type) {
        if (!thread.session.takeSample()) {
            return null;
        }
        pool.sampleAllowance--;
        type.samplesOwed = Math.max(0, type.samplesOwed - 1);
        return new Throwable();
    }

    static void describe(PoolProbe pool, ThreadProbe thread, Runnable task, Note.WorkerBirth birth) {
        TaskType type = TaskType.ofTask(task, thread);
        birth.type = type;
        birth.hash = System.identityHashCode(task);
        birth.resubmitted = thread.rejectedBy == pool && thread.rejectedHash == birth.hash;
        birth.trace = trace();
        birth.sample = pool.sampleAllowance > 0 && thread.session.takeSample() ? new Throwable() : null;
    }

    /**
     * Records the queue's true size, by which the reader notices what the application did to the queue itself. For a
     * background thread: it may run the application's queue code.
     */
    public static void audit(PoolProbe pool) {
        Session session = Capture.session;
        Object executor = pool.get();
        if (session != null && executor != null) {
            if (pool.queue.capacity() < 0 || !pool.queue.className.startsWith("java.")) {
                pool.queue.measureCapacity(pool.access.queue(executor));
            }
            ThreadProbe thread = ThreadProbe.current(session);
            thread.tick();
            audit(pool, thread, Word.AUDIT);
        }
    }

    /** The thread has just read the clock. */
    @NotInlined
    static void audit(PoolProbe pool, ThreadProbe thread, int kind) {
        long before = thread.nanos;

        int size = size(pool);
        long after = thread.tick();
        Lane lane = size < 0 ? null : thread.begin(pool, false);
        if (lane != null) {
            lane.number(after - before);
            lane.record(kind, after, kind == Word.AUDIT_AT_START ? size + 1 : size);
            thread.publish(lane, 0);
            thread.nanos++;
        }
    }

    private static int size(PoolProbe pool) {
        Object executor = pool.get();
        try {
            return executor == null ? -1 : pool.access.queue(executor).size();
        } catch (OutOfMemoryError cannotQueue) {
            // On JDK 17 waiting for a queue's lock takes memory. The report that wanted the size goes on without.
            return -1;
        }
    }

    /** {@code queue} has just taken the task. */
    @NotInlined
    public static void enqueued(PoolProbe pool, BlockingQueue<?> queue) {
        try {
            Session session = Capture.session;
            if (session == null) {
                return;
            }
            ThreadProbe thread = ThreadProbe.currentIfRoom(session);
            if (thread == null || thread.undecided == 0) {
                if (pool.hadUnknownSubmitter) {
                    pool.tally.reclassify(pool.tally.enqueued);
                }
                return;
            }
            thread.countEnqueued(pool.tally);
            Lane lane = decide(pool, thread, 1);
            if (lane != null) {
                lane.record(Word.ENQUEUED, thread.decisionTime(), pool.queue.freeSize ? queue.size() : -1);
                thread.publish(lane, 1);
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    /** Call whenever {@code execute} throws. It does nothing if the submission had its decision. */
    public static void failed(PoolProbe pool) {
        try {
            Session session = Capture.session;
            if (session != null) {
                close(pool, ThreadProbe.current(session));
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    static void close(PoolProbe pool, ThreadProbe thread) {
        if (thread.undecided > 0) {
            pool.tally.otherSubmissions.incrementAndGet();
            Lane lane = decide(pool, thread, 0);
            if (lane != null) {
                lane.record(Word.CLOSED, thread.decisionTime(), 0);
                thread.publish(lane, 0);
            }
        }
    }

    /** Ends the innermost submission, and gives the lane for its decision unless that is lost. */
    private static @Nullable Lane decide(PoolProbe pool, ThreadProbe thread, int events) {
        boolean recorded = (thread.undecidedRecorded & 1) != 0;
        thread.undecidedRecorded >>>= 1;
        thread.undecided--;
        Lane lane = recorded ? thread.begin(pool, true) : null;
        if (lane == null && events > 0) {
            pool.lose(thread.session, events);
        }
        return lane;
    }

    /**
     * Call just before the handler, and {@link #rejected} after it. It may follow {@link #enqueued}, when a shutdown
     * makes the pool take the task back.
     *
     * @return the token for {@link #rejected}
     */
    @NotInlined
    public static long rejecting(PoolProbe pool, Runnable task, Object handler) {
        try {
            Session session = Capture.session;
            Object executor = pool.get();
            if (session == null || executor == null) {
                return -1;
            }
            ThreadProbe thread = ThreadProbe.currentIfRoom(session);
            if (thread == null) {
                pool.tally.reclassify(pool.tally.rejected);
                return -1;
            }
            if (thread.undecided == 0) {
                submit(pool, task, Word.RESUBMIT);
            }
            pool.tally.rejected.incrementAndGet();
            int workers = pool.access.workers(executor);
            RejectReason reason = pool.access.isShutdown(executor)
                    ? RejectReason.SHUT_DOWN
                    : thread.threadRefused ? RejectReason.NO_THREAD : RejectReason.FULL;
            Fate fate;
            TaskType policy;
            try {
                fate = Policies.promisedFate(handler, reason);
                policy = TaskType.of(handler);
            } catch (OutOfMemoryError full) {
                // Decided as one that found no room, which counts it as lost.
                thread.undecidedRecorded &= ~1L;
                decide(pool, thread, 1);
                throw full;
            }
            int depth = pool.queue.freeSize ? size(pool) : -1;
            Lane lane = decide(pool, thread, 1);
            if (lane != null) {
                lane.policy(policy, workers);
                lane.record(
                        Word.REJECTED,
                        thread.decisionTime(),
                        Word.rejection(depth, reason, fate, task instanceof Future));
                thread.publish(lane, 1);
            }
            if (fate == Fate.DISCARDED) {
                DroppedTask.note(thread, pool, task, false);
            }
            if (fate == Fate.THROWN || fate == Fate.DISCARDED) {
                return -1;
            }
            thread.handlerDepth++;
            thread.resubmitted = false;
            thread.rejectedBy = fate == Fate.RAN_ON_CALLER ? null : pool;
            thread.rejectedHash = System.identityHashCode(task);
            return thread.nanos;
        } catch (Throwable fault) {
            Faults.latest = fault;
            return -1;
        }
    }

    /** The handler has returned, or {@code threw}. */
    @NotInlined
    public static void rejected(PoolProbe pool, Runnable task, Object handler, long token, boolean threw) {
        try {
            Session session = Capture.session;
            if (session == null || token < 0) {
                return;
            }
            ThreadProbe thread = ThreadProbe.current(session);
            thread.handlerDepth = Math.max(0, thread.handlerDepth - 1);
            thread.rejectedBy = null;
            Fate fate = Policies.observedFate(handler, task, pool.isShutDown(), threw, thread.resubmitted);
            long nanos = thread.tick();
            Lane lane = thread.begin(pool, false);
            if (lane != null) {
                lane.number(nanos - token);
                lane.record(Word.HANDLED, nanos, fate.ordinal() | (TaskType.isDone(task) ? Word.OF_FUTURE : 0));
                thread.publish(lane, 0);
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    /** The thread factory gave null. A rejection that follows is put down to that. */
    public static void threadRefused() {
        try {
            Session session = Capture.session;
            if (session != null) {
                ThreadProbe.current(session).threadRefused = true;
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    /** A task has left the queue, and will not run. */
    public static void removed(PoolProbe pool, Object task, Removal removal) {
        try {
            Session session = Capture.session;
            if (session == null) {
                return;
            }
            ThreadProbe thread = ThreadProbe.current(session);
            TaskType type = TaskType.ofTask(task, thread);
            long nanos = thread.tick();
            if (removal != Removal.REMOVED) {
                DroppedTask.note(thread, pool, task, removal == Removal.DRAINED);
            }
            Lane lane = thread.begin(pool, false);
            if (lane == null) {
                pool.lose(session, 1);
                return;
            }
            lane.type(type);
            lane.number(removal.ordinal() | (task instanceof Future ? Word.OF_FUTURE : 0));
            lane.record(Word.REMOVED, nanos, System.identityHashCode(task));
            thread.publish(lane, 1);
        } catch (OutOfMemoryError full) {
            pool.loseTo(full);
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }
}
