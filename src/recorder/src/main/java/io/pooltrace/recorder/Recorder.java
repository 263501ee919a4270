package io.pooltrace.recorder;

import io.pooltrace.capture.Capture;
import io.pooltrace.capture.Session;
import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.base.Sites;
import io.pooltrace.recorder.log.Console;
import io.pooltrace.recorder.log.Daemon;
import io.pooltrace.recorder.metrics.Metrics;
import io.pooltrace.recorder.stream.EventStream;
import io.pooltrace.recorder.watch.Watchdog;
import io.pooltrace.recording.RunInfo;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.store.RecordingWriter;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The thread that drains one session: ten times a second, sooner when buffers fill, and hardly at all when idle. */
public final class Recorder implements Runnable {
    /** A change of settings made on a thread of this name is recorded as the tune command's. */
    public static final String TUNE_THREAD = "pooltrace-tune";

    private static final long FLUSH_NANOS = 100_000_000;
    private static final long TICK_NANOS = 1_000_000_000;
    private static final long STOP_NANOS = 1_900_000_000;
    private static final long OPEN_SECONDS = 20;

    /** The part of {@link #STOP_NANOS} that is kept for writing totals and closing files. */
    private static final long CLOSE_NANOS = 700_000_000;

    /** Reading stays this far behind the present, so that a descheduled thread's record still finds its place. */
    private static final long HOLD_BACK_NANOS = 10_000_000;

    /** A heap that has just run out is likely to again, so the watchdog sits out this long. */
    private static final long AFTER_FULL_HEAP_NANOS = 5_000_000_000L;

    private static final long MOST_TABLE_BYTES = 64L << 20;

    private final Session session;
    private final RecorderConfig config;
    private final CountDownLatch opened = new CountDownLatch(1);
    private final Daemon thread;

    /** Written before {@link #opened} counts down. */
    private volatile @Nullable Path folder;

    /** Written before {@link #opened} counts down. Null unless asked for, so that none of it is loaded. */
    private volatile @Nullable Metrics metrics;

    /** Set by {@link #stop}, after the deadline. */
    private volatile Summary.@Nullable Ending ending;

    private volatile long deadlineNanoTime;

    /** Set once everything has been handed to the recording and the log, which report their own delays. */
    private volatile boolean finished;

    // Each is made once and kept, since a full heap makes the thread begin again at any point.
    private @Nullable RecordingWriter recording;
    private @Nullable Outputs outputs;
    private @Nullable EventStream stream;

    private long nextFlushNanos;
    private long nextTickNanos;
    private boolean behind;
    private boolean wakeRequested;

    /** Set by the recorder's thread and, after waiting for that, by the one that stops it. */
    private volatile boolean faultReported;

    private Recorder(Session session, RecorderConfig config) {
        this.session = session;
        this.config = config;
        this.thread = Daemon.create("pooltrace-recorder", this);
    }

    public static Recorder start(Session session, RecorderConfig config) {
        Recorder recorder = new Recorder(session, config);
        recorder.thread.start();
        return recorder;
    }

    /** The run's folder, once the recorder has begun. Null if there has been no pool yet. */
    public @Nullable Path folder() {
        try {
            opened.await(OPEN_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return folder;
    }

    /** Where metrics are served, or null if they are not. Known once {@link #folder} has returned. */
    public @Nullable String metricsUrl() {
        Metrics served = metrics;
        return served == null ? null : served.url();
    }

    /** Stops capture and writes everything out. Returns within two seconds, whatever the disk or the log does. */
    public void stop(Summary.Ending how) {
        long deadline = System.nanoTime() + STOP_NANOS;
        deadlineNanoTime = deadline;
        ending = how;
        thread.finish(deadline);
        stopCapture();
        if (!finished && thread.isAlive()) {
            Console.warn("the last flush did not finish in 2 seconds, so the end of the recording may be missing");
        } else {
            reportFault();
        }
        Console.drain(deadline + FLUSH_NANOS / 2);
    }

    /** A recorder that overran its deadline must not silence the one that followed it. */
    private void stopCapture() {
        if (Capture.session() == session) {
            Capture.stop();
        }
    }

    @Override
    public void run() {
        try {
            if (!finished && awaitPool()) {
                record();
            }
        } catch (Throwable fault) {
            Daemon.retryIfHeapIsFull(fault);
            stopCapture();
            Console.warn("recording has stopped: " + describe(fault));
            faultReported = true;
        }
        finished = true;
        opened.countDown();
        Metrics served = metrics;
        if (served != null) {
            served.close();
        }
    }

    /** Returns whether there is anything to record. */
    private boolean awaitPool() {
        session.readBy(thread);
        if (config.metrics() != null && metrics == null && outputs == null) {
            metrics = Metrics.serve(config.metrics(), session);
        }
        while (!session.hasPool() && !config.attached() && ending == null) {
            session.requestWake();
            rest(TICK_NANOS);
        }
        return session.hasPool() || config.attached();
    }

    private Outputs openOutputs() {
        RunInfo run = ThisJvm.describe(session, config);
        if (recording == null) {
            recording =
                    new RecordingWriter(config.dir(), run, config.maxBytes(), config.networkLoaded(), new Consumer<>() {
                        @Override
                        public void accept(String problem) {
                            Console.warn(problem);
                        }
                    });
        }
        return new Outputs(recording, new Watchdog(session, run, metrics), config);
    }

    private void record() {
        if (outputs == null) {
            outputs = openOutputs();
        }
        folder = outputs.recording.folder();
        opened.countDown();
        if (stream == null) {
            // With a 128 MB heap this remembers just over a million queued tasks.
            long tableBytes = Math.min(MOST_TABLE_BYTES, Runtime.getRuntime().maxMemory() / 32 * 7);
            stream = new EventStream(session, outputs, tableBytes);
            nextTickNanos = config.attached() || config.metrics() != null ? 0 : session.now() + TICK_NANOS;
        }
        Summary.Ending how;
        while ((how = ending) == null) {
            try {
                if (Faults.latest instanceof OutOfMemoryError) {
                    nextTickNanos = session.now() + AFTER_FULL_HEAP_NANOS;
                }
                reportFault();
                cycle(stream, outputs);
            } catch (Throwable fault) {
                Daemon.retryIfHeapIsFull(fault);
                Faults.latest = fault;
                behind = false;
            }
            if (!behind) {
                pause(stream);
            }
        }
        flushLast(stream, outputs, how);
    }

    private void flushLast(EventStream stream, Outputs outputs, Summary.Ending how) {
        long giveUpNanos = session.now() + deadlineNanoTime - System.nanoTime() - CLOSE_NANOS;
        // A task that ended just before the exit has until now to say so.
        stream.readUntil(session.now(), giveUpNanos);
        stopCapture();
        if (!stream.readUntil(session.now(), giveUpNanos)) {
            stream.abandonLanes();
        }
        stream.lostLater(outputs.recording.takeLost());
        stream.finish();
        outputs.watchdog.finish(stream, outputs, how, deadlineNanoTime - CLOSE_NANOS / 2);
        outputs.summary(new Summary.RunEnd(stream.time(), how));
        finished = true;
        if (how == Summary.Ending.DETACHED) {
            stream.release();
        }
        // Early enough for a stalled disk or log to be named before the JVM halts.
        outputs.close(stream.time(), deadlineNanoTime - CLOSE_NANOS / 4);
    }

    private void cycle(EventStream stream, Outputs outputs) {
        long now = session.now();
        behind = !stream.readUntil(Math.max(0, now - HOLD_BACK_NANOS), now + FLUSH_NANOS);
        if (now < nextFlushNanos && !behind) {
            return;
        }
        nextFlushNanos = now + FLUSH_NANOS;
        stream.lostLater(outputs.recording.takeLost());
        stream.report();
        outputs.watchdog.deliver(stream, outputs);
        outputs.flush(stream.time());
        if (now >= nextTickNanos) {
            nextTickNanos = now + TICK_NANOS;
            outputs.watchdog.tick(stream);
        }
    }

    private void pause(EventStream stream) {
        boolean settled = stream.isSettled();
        boolean asleep = settled && wakeRequested && session.isQuiet();
        if (settled && !asleep) {
            session.requestWake();
        }
        wakeRequested = settled;
        rest((asleep ? Math.max(nextTickNanos, nextFlushNanos) : nextFlushNanos) - session.now());
    }

    private void rest(long nanos) {
        // An application that interrupts every thread must not make this one spin.
        Thread.interrupted();
        if (ending == null) {
            LockSupport.parkNanos(Math.max(nanos, HOLD_BACK_NANOS / 10));
        }
    }

    private void reportFault() {
        Throwable fault = Faults.latest;
        if (fault == null) {
            return;
        }
        if (!faultReported) {
            Console.warn(
                    fault instanceof VirtualMachineError
                            ? "some events may be missing after " + describe(fault)
                            : "internal error, please report it: " + describe(fault));
            faultReported = true;
        }
        Faults.latest = null;
    }

    private static String describe(Throwable fault) {
        StackTraceElement[] stack = fault.getStackTrace();
        return fault
                + (stack.length == 0 || fault instanceof VirtualMachineError ? "" : " at " + Sites.describe(stack[0]));
    }
}
