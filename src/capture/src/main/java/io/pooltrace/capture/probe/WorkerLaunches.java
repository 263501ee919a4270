package io.pooltrace.capture.probe;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.base.JvmClock;
import io.pooltrace.capture.base.Texts;
import io.pooltrace.capture.model.SpawnReason;
import org.jspecify.annotations.Nullable;

/** What a thread reports as it starts a worker. With a first task, that is also the decision about a submission. */
public final class WorkerLaunches {
    private WorkerLaunches() {}

    /** This thread has raised the pool's count of workers to that, and is about to make the thread. */
    public static void counted(PoolProbe probe, int count) {
        Session session = Session.current();
        ThreadProbe thread = session == null ? null : ThreadProbe.current(session);
        if (thread != null) {
            thread.countedWorkers = count;
            thread.countedPool = System.identityHashCode(probe);
        }
    }

    /** What {@link #counted} was told, or -1 if the thread factory has started a worker of another pool since. */
    public static int countOf(PoolProbe probe) {
        ThreadProbe thread = ThreadProbe.currentIfAny();
        return thread != null && thread.countedPool == System.identityHashCode(probe) ? thread.countedWorkers : -1;
    }

    /**
     * Call just before a worker's thread is started, and {@link WorkerProbe#launched} after.
     *
     * @param belowCore whether the core size was the limit that admitted it, not the maximum
     * @param count the pool's workers, this one included
     */
    public static @Nullable WorkerProbe launching(
            PoolProbe probe, Thread thread, boolean hasFirstTask, boolean belowCore, int count) {
        Submission submission = null;
        try {
            Session session = Session.current();
            Object pool = probe.get();
            if (session == null || pool == null) {
                return null;
            }
            ThreadProbe creator = ThreadProbe.current(session);
            submission = hasFirstTask ? Submission.undecided(creator, probe) : null;
            int coreSize = probe.adapter.core(pool);
            boolean core = belowCore || count <= coreSize;
            WorkerProbe worker = new WorkerProbe(probe, thread, false);
            RareEvent.WorkerStarted event = new RareEvent.WorkerStarted(
                    submission == null ? JvmClock.micros() : submission.micros,
                    worker,
                    Texts.name(thread.getName()),
                    spawnReason(probe, creator, hasFirstTask, belowCore),
                    core,
                    count,
                    core ? coreSize : probe.adapter.max(pool));
            worker.expect(session, event, submission, hasFirstTask);
            probe.add(worker, thread);
            return worker;
        } catch (OutOfMemoryError full) {
            Faults.latest = full;
            probe.missWorkerStart(belowCore, submission != null && !submission.again);
            if (submission != null) {
                submission.decided(Submission.OVER);
            }
            return null;
        } catch (Throwable fault) {
            Faults.latest = fault;
            return null;
        }
    }

    private static SpawnReason spawnReason(
            PoolProbe probe, @Nullable ThreadProbe creator, boolean hasFirstTask, boolean belowCore) {
        if (hasFirstTask) {
            return belowCore ? SpawnReason.BELOW_CORE : SpawnReason.QUEUE_FULL;
        }
        if (belowCore) {
            return SpawnReason.PRESTART;
        }
        WorkerProbe self = creator == null ? null : creator.worker;
        return self != null && self.pool == probe && self.thread() == null
                ? SpawnReason.REPLACEMENT
                : SpawnReason.NO_WORKER_LEFT;
    }
}
