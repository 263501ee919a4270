package io.pooltrace.recorder.stream;

import io.pooltrace.capture.ThreadProbe;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Task;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** One thread as of the last record read. */
final class ThreadState {
    private static final int RECENT_POOLS = 4;
    private static final int DEEPEST_NESTING = 8;

    /** This thread acting on one pool. */
    static final class Acting {
        final ThreadState thread;
        final PoolState pool;

        // The latest relay that it took part in, and its index among that one's workers.
        long relay;
        int placeInRelay;

        private Source source;
        private @Nullable String group;

        private Acting(ThreadState thread, PoolState pool, String name) {
            this.thread = thread;
            this.pool = pool;
            this.source = new Source(pool.info, name);
        }

        /** Keeps what follows a skipped record from being put down to the wrong task. */
        void missedRecord() {
            pool.queue.eventsLost();
            if (thread.worker != null) {
                thread.worker.running = false;
            }
        }

        @SuppressWarnings("ReferenceEquality")
        Source source() {
            if (source.pool() != pool.info) {
                source = new Source(pool.info, source.thread());
            }
            return source;
        }

        /** The thread's name without its counters. */
        String group() {
            if (group == null) {
                group = PoolNames.withoutCounters(source.thread());
            }
            return group;
        }
    }

    /** Tells threads apart without a reference to them. */
    final int number = System.identityHashCode(this);

    /** Set once it has started a task. */
    @Nullable
    WorkerState worker;

    // Its latest submission, whose id a resubmission keeps.
    long lastId;
    int lastHash;
    boolean lastWasRejected;

    private final @Nullable Acting[] recent = new Acting[RECENT_POOLS];
    private int nextRecent;
    private final ArrayDeque<Undecided> undecided = new ArrayDeque<>(1);

    static ThreadState of(ThreadProbe probe) {
        if (probe.memo instanceof ThreadState known) {
            return known;
        }
        ThreadState fresh = new ThreadState();
        probe.memo = fresh;
        return fresh;
    }

    Acting acting(PoolState pool, String name) {
        for (Acting known : recent) {
            if (known != null && known.pool == pool && known.source.thread().equals(name)) {
                return known;
            }
        }
        Acting fresh = new Acting(this, pool, name);
        recent[nextRecent++ & (RECENT_POOLS - 1)] = fresh;
        return fresh;
    }

    /** The task that it is running, or none. */
    long parent() {
        return worker != null && worker.running ? worker.task.id : Task.NONE;
    }

    int parentSlot() {
        return worker != null && worker.running ? worker.slot : 0;
    }

    void decided(long id, int hash, boolean rejected) {
        lastId = id;
        lastHash = hash;
        lastWasRejected = rejected;
    }

    void awaitDecision(Undecided submission) {
        if (undecided.size() == DEEPEST_NESTING) {
            // Its decision was lost.
            Undecided stale = undecided.removeFirst();
            stale.pool.undecided.remove(stale);
        }
        undecided.addLast(submission);
        submission.pool.undecided.add(submission);
    }

    @Nullable
    Undecided takeUndecided() {
        Undecided submission = undecided.pollLast();
        if (submission != null && !submission.started) {
            submission.pool.undecided.remove(submission);
        }
        return submission;
    }
}
