package io.pooltrace.capture.probe;

import io.pooltrace.capture.buffer.BufferReader;
import io.pooltrace.capture.model.Failure;
import io.pooltrace.capture.stamp.TaskType;
import org.jspecify.annotations.Nullable;

/** The recorder's place in one thread's buffer. Which accessor applies to which record is in {@link RecordLayout}. */
@SuppressWarnings("NullAway") // The writer stored each object with its record.
public final class RecordReader extends BufferReader {
    private final Session session;
    private final RecordWriter writer;
    private final @Nullable ThreadProbe owner;

    RecordReader(Session session, RecordWriter writer, @Nullable ThreadProbe owner) {
        super(writer);
        this.session = session;
        this.writer = writer;
        this.owner = owner;
    }

    /** Ask before looking for records: whatever a thread wrote is visible once its end is. */
    public boolean hasThreadEnded() {
        Thread thread = owner == null ? null : owner.get();
        return owner != null && (thread == null || !thread.isAlive());
    }

    /** The time of a submission that the thread has yet to record, or the largest long. */
    public long undecidedSinceMicros() {
        return writer.undecidedSinceMicros;
    }

    public long ticket() {
        return secondWord();
    }

    /** The task's id in the run, or 0. */
    public long taskId() {
        return session.taskId(secondWord());
    }

    public long parentId() {
        return Math.max(0, secondWord() - session.idBase);
    }

    public @Nullable String trace() {
        return (String) object();
    }

    public @Nullable Failure failure() {
        return (Failure) object();
    }

    public String threadName() {
        return (String) object();
    }

    public PoolProbe pool() {
        return (PoolProbe) object();
    }

    public WorkerProbe worker() {
        return (WorkerProbe) object();
    }

    public String policy() {
        return ((TaskType) object()).name;
    }

    public int workers() {
        return (int) (secondWord() >> Integer.SIZE);
    }

    public int busy() {
        return (int) secondWord();
    }
}
