package io.pooltrace.capture;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.base.Sites;
import io.pooltrace.capture.model.Origin;
import io.pooltrace.capture.model.SpawnReason;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * What a pool reports its life to. Our own pool and the advice on a stock pool make the same calls, so both give the
 * same events. It refers to its pool weakly. Submissions go to {@link Submissions} and a worker's doings to its {@link
 * WorkerProbe}.
 */
public final class PoolProbe extends WeakReference<Object> {
    private static final int FIRST_SAMPLES = 64;

    public final PoolAccess access;
    public final Origin origin;
    public final String poolClass;
    public final boolean scheduled;
    public final QueueTraits queue;
    public final Tally tally = new Tally();

    /** For the reader's own use. */
    public @Nullable Object memo;

    /** A submission's stack is sampled if a random number has none of these bits. The reader fits it to the rate. */
    public int sampleMask;

    /** Samples left before the reader grants more. Threads race on it, which at worst takes a sample more. */
    public int sampleAllowance = FIRST_SAMPLES;

    final int poolHash;

    /** Whether the heap has ever been too full for a submitter to be given its {@link ThreadProbe}. */
    volatile boolean hadUnknownSubmitter;

    /** Written by a thread that creates a worker. */
    private volatile @Nullable String firstWorkerName;

    /** The latest of SHUTDOWN, SHUTDOWN_NOW and TERMINATED that happened, or 0. Guarded by the tally's monitor. */
    private volatile int stage;

    /** Guarded by the tally's monitor. */
    private @Nullable Session announcedTo;

    private PoolProbe(Object pool, PoolAccess access, Origin origin, boolean scheduled) {
        super(pool, Pools.COLLECTED);
        this.access = access;
        this.origin = origin;
        this.scheduled = scheduled;
        poolClass = pool.getClass().getName();
        poolHash = System.identityHashCode(pool);
        queue = new QueueTraits(access.queue(pool), scheduled);
    }

    /**
     * Starts tracing a pool whose settings are readable, and gives its probe. Null if that failed.
     *
     * @param fresh whether it was constructed just now, not found later
     */
    public static @Nullable PoolProbe open(
            Object pool, PoolAccess access, Origin origin, boolean scheduled, boolean fresh) {
        try {
            PoolProbe probe = new PoolProbe(pool, access, origin, scheduled);
            // Held until it is announced, so that no worker of a pool already in use is reported first.
            synchronized (probe.tally) {
                PoolProbe known = Pools.add(pool, probe);
                Session session = Capture.session;
                if (known == probe && !fresh) {
                    access.findWorkers(pool, probe);
                }
                if (known == probe && session != null) {
                    probe.announce(session, pool, fresh ? Note.PoolChange.CREATED : Note.PoolChange.FOUND);
                    probe.introduceWorkers(session);
                }
                return known;
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
            return null;
        }
    }

    void join(Session session) {
        Object pool = get();
        if (pool != null && stage != Note.PoolChange.TERMINATED) {
            synchronized (tally) {
                announce(session, pool, Note.PoolChange.FOUND);
            }
            // Outside the tally's monitor: these workers are reporting, and take their own monitor before that one.
            introduceWorkers(session);
        }
    }

    private void introduceWorkers(Session session) {
        for (WorkerProbe worker : tally.workers()) {
            worker.introduce(session);
        }
    }

    /** Only for {@link PoolAccess#findWorkers}. */
    public void workerFound(Thread thread, boolean busy) {
        tally.add(new WorkerProbe(this, thread, busy));
        if (firstWorkerName == null) {
            firstWorkerName = thread.getName();
        }
    }

    /** The probe of the worker that runs on {@code thread}, if it has one. */
    public @Nullable WorkerProbe knownWorkerOn(Thread thread) {
        return tally.workerOn(thread);
    }

    private void announce(Session session, Object pool, int step) {
        if (announcedTo != session) {
            announcedTo = session;
            session.post(new Note.PoolChange(ThreadProbe.current(session).tick(), this, pool, step, origin.site));
        }
    }

    /** Call after any of core, max, keep-alive, core time-out or handler was set, before workers react to it. */
    public void reconfigured() {
        report(Note.PoolChange.RECONFIGURED);
    }

    /** Call once the run state has changed, before workers are interrupted. Repeats are ignored. */
    public void shutDown(boolean now) {
        report(now ? Note.PoolChange.SHUTDOWN_NOW : Note.PoolChange.SHUTDOWN);
    }

    /** Call before anyone who awaits termination is woken. */
    public void terminated() {
        report(Note.PoolChange.TERMINATED);
    }

    private void report(int step) {
        try {
            Session session = Capture.session;
            Object pool = get();
            boolean news = step == Note.PoolChange.RECONFIGURED || advanceTo(step);
            if (news && session != null && pool != null) {
                long nanos = ThreadProbe.current(session).tick();
                String site = step == Note.PoolChange.TERMINATED ? null : Sites.here();
                post(session, new Note.PoolChange(nanos, this, pool, step, site));
            }
        } catch (OutOfMemoryError full) {
            loseTo(full);
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }

    private boolean advanceTo(int step) {
        synchronized (tally) {
            boolean later = step > stage;
            stage = Math.max(stage, step);
            return later;
        }
    }

    /**
     * Call just before a worker's thread is started, and {@link WorkerProbe#launched} after.
     *
     * @param belowCore whether the core size was the limit that admitted it, not the maximum
     * @param workers the pool's workers, this one included
     */
    public @Nullable WorkerProbe workerLaunching(
            Thread thread, @Nullable Runnable firstTask, boolean belowCore, int workers) {
        try {
            Session session = Capture.session;
            Object pool = get();
            if (session == null || pool == null) {
                return null;
            }
            ThreadProbe creator = ThreadProbe.current(session);
            String name = thread.getName();
            if (firstWorkerName == null) {
                firstWorkerName = name;
            }
            int coreSize = access.core(pool);
            boolean core = belowCore || workers <= coreSize;
            long nanos = firstTask != null && creator.undecided > 0 ? creator.submitNanos : creator.tick();
            WorkerProbe worker = new WorkerProbe(this, thread, false);
            Note.WorkerBirth birth = new Note.WorkerBirth(
                    nanos,
                    worker,
                    creator,
                    name,
                    spawnReason(creator, firstTask, belowCore),
                    core,
                    workers,
                    core ? coreSize : access.max(pool));
            if (firstTask != null) {
                Submissions.describe(this, creator, firstTask, birth);
            }
            worker.expect(birth);
            tally.add(worker);
            return worker;
        } catch (OutOfMemoryError full) {
            loseTo(full);
            tally.countBirth(belowCore);
            if (firstTask != null) {
                Submissions.failed(this);
            }
            return null;
        } catch (Throwable fault) {
            Faults.latest = fault;
            return null;
        }
    }

    private SpawnReason spawnReason(ThreadProbe creator, @Nullable Runnable firstTask, boolean belowCore) {
        if (firstTask != null) {
            return belowCore ? SpawnReason.BELOW_CORE : SpawnReason.QUEUE_FULL;
        }
        if (belowCore) {
            return SpawnReason.PRESTART;
        }
        WorkerProbe self = creator.worker;
        return self != null && self.pool == this && self.thread() == null
                ? SpawnReason.REPLACEMENT
                : SpawnReason.NO_WORKER_LEFT;
    }

    /**
     * The probe of the worker that runs on {@code thread}, made now if it started unseen. Null if that failed. A worker
     * calls this for itself as it enters its loop.
     */
    public @Nullable WorkerProbe workerOn(Thread thread) {
        try {
            WorkerProbe worker;
            synchronized (tally) {
                worker = tally.workerOn(thread);
                if (worker == null) {
                    worker = new WorkerProbe(this, thread, false);
                    tally.add(worker);
                }
            }
            if (firstWorkerName == null) {
                firstWorkerName = thread.getName();
            }
            worker.announce();
            return worker;
        } catch (Throwable fault) {
            Faults.latest = fault;
            return null;
        }
    }

    /** As {@link #workerOn}, for a worker that has a task in hand. If it gives null, the task is counted here. */
    public @Nullable WorkerProbe workerAboutToRun(Thread thread) {
        WorkerProbe worker = workerOn(thread);
        Session session = Capture.session;
        if (worker == null && session != null) {
            tally.countUnseenRun();
            lose(session, 2);
        }
        return worker;
    }

    /** The heap had no room for one of this pool's events. */
    void loseTo(OutOfMemoryError full) {
        Faults.latest = full;
        Session session = Capture.session;
        if (session != null) {
            lose(session, 1);
        }
    }

    void post(Session session, Note note) {
        if (!session.post(note)) {
            tally.lost.incrementAndGet();
        }
    }

    /** Counts events of this pool as lost. */
    public void lose(Session session, int events) {
        tally.lost.addAndGet(events);
        session.lost.addAndGet(events);
    }

    /** The name of its first worker's thread, once it has had one. */
    public @Nullable String firstWorkerName() {
        return firstWorkerName;
    }

    public boolean isShutDown() {
        return stage != 0;
    }

    public boolean isTerminated() {
        return stage == Note.PoolChange.TERMINATED;
    }
}
