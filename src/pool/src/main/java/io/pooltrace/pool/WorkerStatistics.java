package io.pooltrace.pool;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The workers that have a thread, and the statistics that come from adding them up. Every field is guarded by the
 * main lock: the caller holds it to change or walk the set, and the statistics take it themselves.
 */
final class WorkerStatistics {
    final Set<Worker> all = new HashSet<>();

    private final ReentrantLock lock;
    private int largestSize;
    private long completedByFormerWorkers;

    WorkerStatistics(ReentrantLock lock) {
        this.lock = lock;
    }

    void add(Worker worker) {
        all.add(worker);
        largestSize = Math.max(largestSize, all.size());
    }

    void remove(Worker worker) {
        all.remove(worker);
        completedByFormerWorkers += worker.completedTasks();
    }

    int size() {
        lock.lock();
        try {
            return all.size();
        } finally {
            lock.unlock();
        }
    }

    int largestSize() {
        lock.lock();
        try {
            return largestSize;
        } finally {
            lock.unlock();
        }
    }

    int activeWorkers() {
        lock.lock();
        try {
            int active = 0;
            for (Worker worker : all) {
                active += worker.isActive() ? 1 : 0;
            }
            return active;
        } finally {
            lock.unlock();
        }
    }

    long completedTasks() {
        lock.lock();
        try {
            long completed = completedByFormerWorkers;
            for (Worker worker : all) {
                completed += worker.completedTasks();
            }
            return completed;
        } finally {
            lock.unlock();
        }
    }

    /** Those completed, running or queued. It falls when a task is removed. */
    long knownTasks(BlockingQueue<?> queue) {
        lock.lock();
        try {
            return completedTasks() + activeWorkers() + queue.size();
        } finally {
            lock.unlock();
        }
    }

    String describe(Lifecycle lifecycle, BlockingQueue<?> queue) {
        int size;
        int active;
        long completed;
        lock.lock();
        try {
            size = all.size();
            active = activeWorkers();
            completed = completedTasks();
        } finally {
            lock.unlock();
        }
        int phase = lifecycle.phase();
        String state =
                phase == Lifecycle.RUNNING ? "Running" : phase == Lifecycle.ENDED ? "Terminated" : "Shutting down";
        return state + ", pool size = " + size + ", active threads = " + active + ", queued tasks = " + queue.size()
                + ", completed tasks = " + completed;
    }
}
