package io.pooltrace.capture;

import io.pooltrace.capture.model.ExitReason;
import io.pooltrace.capture.model.SpawnReason;
import org.jspecify.annotations.Nullable;

/** A rare event, which travels as an object. Its fields are written before it is posted. */
public abstract class Note {
    public final long nanos;
    public final String threadName = Thread.currentThread().getName();

    @Nullable
    Note older;

    private Note(long nanos) {
        this.nanos = nanos;
    }

    /** The agent has something to say. */
    public static final class Said extends Note {
        public final boolean warning;
        public final String text;

        Said(long nanos, boolean warning, String text) {
            super(nanos);
            this.warning = warning;
            this.text = text;
        }
    }

    /** A step in a pool's life, with its settings after that step. */
    public static final class PoolChange extends Note {
        public static final int CREATED = 0;
        /** The pool is older than the session. */
        public static final int FOUND = 1;

        public static final int RECONFIGURED = 2;
        public static final int SHUTDOWN = 3;
        public static final int SHUTDOWN_NOW = 4;
        public static final int TERMINATED = 5;

        public final PoolProbe pool;
        public final int step;
        public final @Nullable String site;
        public final int core;
        public final int max;
        public final long keepAliveNanos;
        public final boolean coreTimesOut;
        public final boolean shutDown;
        public final String policy;

        PoolChange(long nanos, PoolProbe probe, Object executor, int step, @Nullable String site) {
            super(nanos);
            this.pool = probe;
            this.step = step;
            this.site = site;
            core = probe.access.core(executor);
            shutDown = probe.access.isShutdown(executor);
            max = probe.access.max(executor);
            keepAliveNanos = probe.access.keepAliveNanos(executor);
            coreTimesOut = probe.access.coreTimesOut(executor);
            policy = probe.access.handler(executor).getClass().getName();
        }

        public boolean announces() {
            return step <= FOUND;
        }
    }

    /** A worker started. It holds the submission of its first task, so that a full lane cannot lose that. */
    public static final class WorkerBirth extends Note {
        public final WorkerProbe worker;
        public final ThreadProbe creator;
        public final String workerName;
        public final SpawnReason reason;
        public final boolean core;
        public final int workers;
        public final int limit;

        /** Null if it has no first task. */
        public @Nullable TaskType type;

        public int hash;
        public boolean resubmitted;
        public @Nullable String trace;
        public @Nullable Throwable sample;

        WorkerBirth(
                long nanos,
                WorkerProbe worker,
                ThreadProbe creator,
                String workerName,
                SpawnReason reason,
                boolean core,
                int workers,
                int limit) {
            super(nanos);
            this.worker = worker;
            this.creator = creator;
            this.workerName = workerName;
            this.reason = reason;
            this.core = core;
            this.workers = workers;
            this.limit = limit;
        }
    }

    /** A worker is older than the session. */
    public static final class WorkerFound extends Note {
        public final WorkerProbe worker;

        /** Whether it is in a task, of which nothing more is known. */
        public final boolean busy;

        WorkerFound(long nanos, WorkerProbe worker, boolean busy) {
            super(nanos);
            this.worker = worker;
            this.busy = busy;
        }
    }

    /** A worker left its pool. */
    public static final class WorkerExit extends Note {
        public final WorkerProbe worker;
        public final ExitReason reason;
        public final int workersLeft;

        /** Or -1 if its last task ended before tracing began. */
        public final long idleNanos;

        WorkerExit(long nanos, WorkerProbe worker, ExitReason reason, int workersLeft, long idleNanos) {
            super(nanos);
            this.worker = worker;
            this.reason = reason;
            this.workersLeft = workersLeft;
            this.idleNanos = idleNanos;
        }
    }
}
