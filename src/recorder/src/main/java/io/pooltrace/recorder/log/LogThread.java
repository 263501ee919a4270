package io.pooltrace.recorder.log;

import io.pooltrace.recording.Event;
import io.pooltrace.recording.Threads;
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

    /** Set by the recorder after its last batch. */
    private volatile boolean finishing;

    private final Thread thread;

    LogThread(LogConfig config, Path runFolder, long maxBytes) {
        this.config = config;
        this.runFolder = runFolder;
        this.maxBytes = maxBytes;
        thread = Daemons.create("pooltrace-log", this);
    }

    LogThread start() {
        thread.start();
        return this;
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

    void finish(long deadlineNanoTime) {
        finishing = true;
        LockSupport.unpark(thread);
        Threads.join(thread, deadlineNanoTime);
    }

    @Override
    public void run() {
        try (LogbackLines lines = new LogbackLines(config, runFolder, maxBytes)) {
            boolean last = false;
            while (!last) {
                last = finishing;
                writeBatches(lines);
                if (!finishing && batches.isEmpty()) {
                    // An application that interrupts every thread would otherwise make this one spin.
                    Thread.interrupted();
                    LockSupport.park(this);
                }
            }
        } catch (RuntimeException | Error e) {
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
            lines.noteGap();
        }
    }
}
