package io.pooltrace.recorder.log;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.recording.Event;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Runs everything about the log that is slow or can block: loading Logback, formatting and writing. */
final class LogThread implements Runnable {
    private final LogConfig config;
    private final Path runFolder;
    private final long maxBytes;

    // The recorder thread adds and this one takes. The recorder keeps the backlog, and so the queue, bounded.
    private final Queue<List<Event>> batches = new ConcurrentLinkedQueue<>();
    private final AtomicInteger backlog = new AtomicInteger();

    private final Daemon thread;

    LogThread(LogConfig config, Path runFolder, long maxBytes) {
        this.config = config;
        this.runFolder = runFolder;
        this.maxBytes = maxBytes;
        thread = Daemon.create("pooltrace-log", this);
    }

    void start() {
        thread.start();
    }

    /** Events handed over and not yet written. */
    int backlog() {
        return backlog.get();
    }

    void offer(List<Event> batch) {
        backlog.addAndGet(batch.size());
        batches.add(batch);
        LockSupport.unpark(thread);
    }

    /** Called after the last batch. */
    void finish(long deadlineNanoTime) {
        thread.finish(deadlineNanoTime);
    }

    @Override
    public void run() {
        try (LogbackLines lines = new LogbackLines(config, runFolder, maxBytes)) {
            boolean last = false;
            while (!last) {
                last = thread.isFinishing();
                writeBatches(lines);
                if (!thread.isFinishing() && batches.isEmpty()) {
                    // An application that interrupts every thread would otherwise make this one spin.
                    Thread.interrupted();
                    LockSupport.park(this);
                }
            }
        } catch (RuntimeException | Error e) {
            Daemon.retryIfHeapIsFull(e);
            Console.warn("the log stopped: " + e + "; the recording goes on, and `pooltrace log` prints it");
        }
    }

    private void writeBatches(LogbackLines lines) {
        try {
            for (List<Event> batch = batches.poll(); batch != null; batch = batches.poll()) {
                backlog.addAndGet(-batch.size());
                for (Event event : batch) {
                    lines.write(event);
                }
            }
            lines.flush();
        } catch (OutOfMemoryError e) {
            // The application may well recover, and the log should then go on.
            Faults.latest = e;
            lines.noteGap();
        }
    }
}
