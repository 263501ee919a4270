package io.pooltrace.capture;

import io.pooltrace.capture.model.ExitReason;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A pool's exact totals. They do not pass through the buffers, so a loss of events leaves them whole. */
public final class Tally {
    /** A busy submitter's own count of its enqueues, which spares it an atomic update on a line that others write too. */
    static final class Share {
        final Tally tally;

        /** Written by that thread alone. Each write comes before a release store to its lane, so a reader soon sees it. */
        long enqueued;

        private Share(Tally tally) {
            this.tally = tally;
        }
    }

    /** Those that are in no share. */
    final AtomicLong enqueued = new AtomicLong();

    final AtomicLong rejected = new AtomicLong();
    final AtomicLong lost = new AtomicLong();

    /** Submissions that were neither enqueued nor rejected, less those decided twice. */
    final AtomicLong otherSubmissions = new AtomicLong();

    // The rest is guarded by this tally's monitor, and changes only when a worker or a share comes or goes.
    private final List<Share> shares = new ArrayList<>(0);
    private long enqueuedInClosedShares;
    private @Nullable WorkerProbe newestWorker;
    private long coreThreads;
    private long nonCoreThreads;
    private long idleExits;
    private long otherExits;
    private long completedByExited;
    private long failedByExited;

    Tally() {}

    public long lost() {
        return lost.get();
    }

    /**
     * Submitted, enqueued, rejected, core threads, non-core threads, idle exits, other exits, completed, failed and
     * lost, in that order.
     */
    public synchronized long[] totals() {
        long completed = completedByExited;
        long failed = failedByExited;
        for (WorkerProbe worker = newestWorker; worker != null; worker = worker.older) {
            completed += worker.completed;
            failed += worker.failed;
        }
        long queued = enqueued.get() + enqueuedInClosedShares;
        for (Share share : shares) {
            queued += share.enqueued;
        }
        long refused = rejected.get();
        long submitted = queued + refused + otherSubmissions.get();
        return new long[] {
            submitted,
            queued,
            refused,
            coreThreads,
            nonCoreThreads,
            idleExits,
            otherExits,
            completed,
            failed,
            lost.get()
        };
    }

    /** Moves a submission that was counted with no decision to {@code decision}. */
    void reclassify(AtomicLong decision) {
        otherSubmissions.decrementAndGet();
        decision.incrementAndGet();
    }

    synchronized Share openShare() {
        Share share = new Share(this);
        shares.add(share);
        return share;
    }

    /** Call once its thread counts in it no more. */
    synchronized void closeShare(Share share) {
        // Not added to the atomic count: a stack overflow in that call could leave the share counted twice or never.
        enqueuedInClosedShares += share.enqueued;
        share.enqueued = 0;
        shares.remove(share);
    }

    /** The workers that have not exited. */
    public synchronized List<WorkerProbe> workers() {
        List<WorkerProbe> all = new ArrayList<>();
        for (WorkerProbe worker = newestWorker; worker != null; worker = worker.older) {
            all.add(worker);
        }
        return all;
    }

    /** Newest first, since it is nearly always a thread that has just started that asks. */
    synchronized @Nullable WorkerProbe workerOn(Thread thread) {
        WorkerProbe worker = newestWorker;
        while (worker != null && worker.thread() != thread) {
            worker = worker.older;
        }
        return worker;
    }

    synchronized void add(WorkerProbe worker) {
        worker.older = newestWorker;
        if (newestWorker != null) {
            newestWorker.newer = worker;
        }
        newestWorker = worker;
    }

    /** For a task on a worker that has no probe. */
    synchronized void countUnseenRun() {
        completedByExited++;
    }

    synchronized void countBirth(boolean core) {
        if (core) {
            coreThreads++;
        } else {
            nonCoreThreads++;
        }
    }

    /** {@code reason} is null for an exit that is not to be counted. */
    synchronized void remove(WorkerProbe worker, @Nullable ExitReason reason) {
        if (worker.older != null) {
            worker.older.newer = worker.newer;
        }
        if (worker.newer != null) {
            worker.newer.older = worker.older;
        } else if (newestWorker == worker) {
            newestWorker = worker.older;
        } else {
            return;
        }
        worker.older = null;
        worker.newer = null;
        completedByExited += worker.completed;
        failedByExited += worker.failed;
        if (reason == ExitReason.IDLE) {
            idleExits++;
        } else if (reason != null) {
            otherExits++;
        }
    }
}
