package io.pooltrace.analysis.whatif;

/**
 * Notices when all workers were held by one thing, such as a lock or a stalled server. They then end together, and the
 * tasks that queued behind them run quickly only because they started after it was over.
 */
final class SharedStalls {
    private static final long SHORTEST_MICROS = 50_000;

    /** Within this fraction of the stall, tasks end together; and a task is quick if it takes less. */
    private static final int MOMENTS = 20;

    private long length;
    private long until = -1;
    private int released;
    private int queued;
    private int quick;
    private long spared;

    void started(long time, long waitMicros) {
        queued += time <= until && 2 * waitMicros >= length ? 1 : 0;
    }

    void finished(long time, long runMicros, int workers) {
        if (time > until && runMicros >= SHORTEST_MICROS) {
            spared = spared(workers);
            length = runMicros;
            until = time + length / MOMENTS;
            released = 1;
            queued = 0;
            quick = 0;
        } else if (time <= until) {
            released += 2 * runMicros >= length ? 1 : 0;
            quick += MOMENTS * runMicros <= length ? 1 : 0;
        }
    }

    /** How many tasks sat out a stall in the queue. */
    long spared(int workers) {
        return spared + (released >= Math.max(2, workers) ? Math.min(queued, quick) : 0);
    }
}
