package io.pooltrace.recorder.stream;

/**
 * Tells whether a submission that has been read may not have reached its queue yet. An audit would then find the queue
 * one short, just as if the application had taken a task out. That is known exactly where the offer was timed at both
 * ends, and judged from the depth it measured where it was not.
 */
final class Offers {
    /** How long a submitter may be descheduled between its report and its offer. */
    private static final long LAG_NANOS = 100_000_000;

    /** How long that takes when it is not. */
    private static final long OFFER_NANOS = 10_000;

    private static final long NEVER = Long.MIN_VALUE / 2;

    private long timedUntilNanos = NEVER;

    // The rest is about untimed offers.
    private long lastNanos = NEVER;
    private int lastThread;

    /** When one last came from another thread than the one before it. */
    private long rivalNanos = NEVER;

    /** The tasks that workers took before the last one measured the depth. */
    private int overlap;

    private long takenSince;

    /**
     * Call once the submission has been added to the pool's queue model.
     *
     * @param reachedNanos how far reading had come without meeting the decision, so the offer may be that late
     * @param depth -1 if it was not measured
     */
    void saw(ThreadState.Acting acting, long submitNanos, long decisionNanos, long reachedNanos, int depth) {
        if (decisionNanos > submitNanos) {
            timedUntilNanos = Math.max(timedUntilNanos, decisionNanos);
            return;
        }
        if (acting.thread.number != lastThread && lastThread != 0) {
            rivalNanos = submitNanos;
        }
        lastThread = acting.thread.number;
        lastNanos = Math.max(submitNanos, reachedNanos);
        overlap = depth < 0 ? 0 : Math.max(0, acting.pool.queue.depth() - depth);
        takenSince = 0;
    }

    void taken(int count) {
        takenSince += count;
    }

    /** False only if every submission has surely reached the queue. */
    boolean mayLag(long nanos) {
        return surelyBusy(nanos) || nanos - lastNanos < LAG_NANOS || takenSince < overlap;
    }

    /** Whether a lagging submitter is the likely reason why an audit found {@code missing} tasks too few. */
    boolean seemsToLag(long nanos, int missing) {
        return surelyBusy(nanos) || (takenSince < overlap && overlap > missing);
    }

    private boolean surelyBusy(long nanos) {
        return nanos <= timedUntilNanos || nanos - lastNanos < OFFER_NANOS || nanos - rivalNanos < LAG_NANOS;
    }
}
