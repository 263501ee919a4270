package com.shop;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * A pool of one worker that keeps its own account of queue waits. A task starts after the one before it has ended and
 * before its own first line, which gives bounds that hold on a machine under any load.
 */
final class WaitLedger {
    final ThreadPoolExecutor pool;

    /** Mirrors the queue. An entry is added just before its task, and leaves as that starts. */
    private final Deque<Entry> queued = new ConcurrentLinkedDeque<>();

    // Written by the worker, and read once the pool has terminated.
    private final List<Entry> started = new ArrayList<>();
    private long lastEndNanos = System.nanoTime();

    WaitLedger(BlockingQueue<Runnable> queue) {
        pool = new ThreadPoolExecutor(1, 1, 0, SECONDS, queue, Script.named("orders"));
    }

    void execute(Job job) {
        enter(job, pool::execute);
    }

    void offerDirectly(Job job) {
        enter(job, pool.getQueue()::add);
    }

    private void enter(Job job, Executor door) {
        Entry entry = new Entry(job);
        queued.add(entry);
        door.execute(job);
        entry.submittedByNanos = System.nanoTime();
    }

    /** Strikes out the oldest submission of a task that has left the queue. */
    Entry strike(Runnable job) {
        for (Iterator<Entry> entries = queued.iterator(); entries.hasNext(); ) {
            Entry entry = entries.next();
            if (entry.job == job) {
                entries.remove();
                return entry;
            }
        }
        return null;
    }

    /** Keeps the worker busy during {@code action}, and then lets it empty the queue. */
    void whileBlocked(Runnable action) {
        CountDownLatch blocked = new CountDownLatch(1);
        CountDownLatch release = new CountDownLatch(1);
        execute(new Job(0, () -> {
            blocked.countDown();
            Script.await(release);
        }));
        Script.await(blocked);
        action.run();
        release.countDown();
        Script.until(() -> queued.isEmpty() && pool.getActiveCount() == 0);
    }

    /** Writes the least and the most that each task can have waited, in microseconds and in order of their starts. */
    void close(Path file) throws IOException {
        Script.drain(pool);
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(file))) {
            for (Entry entry : started) {
                long least = Math.max(0, entry.startedAfterNanos - entry.submittedByNanos);
                long most = entry.startedByNanos - entry.submittedAfterNanos;
                out.println(least / 1000 + " " + most / 1000);
            }
        }
    }

    final class Job implements Runnable, Comparable<Job> {
        private final int priority;
        private final Runnable body;

        Job(int priority, Runnable body) {
            this.priority = priority;
            this.body = body;
        }

        @Override
        public void run() {
            Entry entry = strike(this);
            entry.startedAfterNanos = lastEndNanos;
            entry.startedByNanos = System.nanoTime();
            started.add(entry);
            body.run();
            lastEndNanos = System.nanoTime();
        }

        @Override
        public int compareTo(Job other) {
            return Integer.compare(priority, other.priority);
        }
    }

    static final class Entry {
        final Job job;
        final long submittedAfterNanos = System.nanoTime();
        long submittedByNanos;
        long startedAfterNanos;
        long startedByNanos;

        Entry(Job job) {
            this.job = job;
        }
    }
}
