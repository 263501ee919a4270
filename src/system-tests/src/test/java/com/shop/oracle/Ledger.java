package com.shop.oracle;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** One thread's own account of what it submitted and started, in order. It is read once all threads are done. */
@SuppressWarnings("serial")
public final class Ledger implements Serializable {
    public static final int NONE = -1;

    private static final String FILE = "ledgers.ser";
    private static final long LAUNCH_NANOS = System.nanoTime();
    private static final Queue<Ledger> ALL = new ConcurrentLinkedQueue<>();
    private static final ThreadLocal<Ledger> OWN = ThreadLocal.withInitial(() -> {
        Ledger ledger = new Ledger();
        ALL.add(ledger);
        return ledger;
    });

    public final String thread = Thread.currentThread().getName();
    public final List<Submission> submissions = new ArrayList<>();
    public final List<Start> starts = new ArrayList<>();

    long lastEndNanos = LAUNCH_NANOS;

    /** One call that hands a task to a pool. */
    public static final class Submission implements Serializable {
        public String pool;
        public String type;
        public int taskObject;

        /** The index of the start on this thread that made the call, or {@link #NONE}. */
        public int parent;

        /** The task was due, which is when it was submitted unless it has a delay, between these two times. */
        public long dueFromNanos;

        public long dueByNanos;
        public boolean rejected;

        /** Whether it is known never to run. */
        public boolean dropped;

        /** The queue's depth with this task, or {@link #NONE} if other threads were using the queue. */
        public int depth = NONE;

        public boolean depthPromised;
    }

    /** What the program knows of the submission behind a start. */
    public enum Origin {
        /** It knows which. */
        EXACT,
        /** Any of those of the same object to the same pool. */
        ANY_OF_ITS_OBJECT,
        /** There was none: the program put the task in the queue itself. */
        DIRECT_OFFER
    }

    /**
     * A task began after the last one on its thread had ended, and before its own first line. Such bounds hold on a
     * machine under any load.
     *
     * @param promised whether pooltrace promises to know its id and wait
     */
    public record Start(
            Origin origin,
            Submission submission,
            int taskObject,
            String type,
            boolean promised,
            long fromNanos,
            long byNanos)
            implements Serializable {}

    static Ledger own() {
        return OWN.get();
    }

    /** Call this last before the pool. Workers submit only from inside a task. */
    Submission submitting(String pool, Task task, String type) {
        Submission submission = new Submission();
        submission.pool = pool;
        submission.type = type;
        submission.taskObject = task.serial;
        submission.parent = starts.size() - 1;
        submissions.add(submission);
        submission.dueFromNanos = System.nanoTime();
        return submission;
    }

    /** For a rejection handler, which is called after the submission's time was taken. */
    Submission rejected() {
        Submission submission = submissions.get(submissions.size() - 1);
        submission.dueByNanos = System.nanoTime();
        submission.rejected = true;
        return submission;
    }

    static void submitted(Submission submission, long delayNanos) {
        if (!submission.rejected) {
            submission.dueFromNanos += delayNanos;
            submission.dueByNanos = System.nanoTime() + delayNanos;
        }
    }

    static void writeAll() throws IOException {
        try (ObjectOutputStream out =
                new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(Path.of(FILE))))) {
            out.writeObject(ALL.toArray(new Ledger[0]));
        }
    }

    public static List<Ledger> readAll(Path folder) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in =
                new ObjectInputStream(new BufferedInputStream(Files.newInputStream(folder.resolve(FILE))))) {
            return List.of((Ledger[]) in.readObject());
        }
    }
}
