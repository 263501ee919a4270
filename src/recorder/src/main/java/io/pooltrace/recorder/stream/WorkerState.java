package io.pooltrace.recorder.stream;

/** One worker as of the last record read. */
final class WorkerState {
    final PoolState pool;

    /** Lets a queued task name the worker that submitted it in two bytes. 0 if there were too many. */
    int slot;

    /** Whether it counts as busy: it runs a task, or was created with one. */
    boolean busy;

    /** Whether it is older than the run, so that its tasks were not all counted. */
    boolean found;

    boolean running;
    long startMicros;

    /** The task that it runs, or was created with. */
    final Queued task = new Queued();

    /** Up to when the running task's time has been put down to its queued children. */
    long childWaitUntil;

    WorkerState(PoolState pool) {
        this.pool = pool;
    }

    void setBusy(boolean value, long micros) {
        if (busy != value) {
            busy = value;
            pool.addBusy(value ? 1 : -1, micros);
        }
    }
}
