package io.pooltrace.capture.probe;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Virtual threads are too many to have a buffer each, so those that are not workers borrow one for each write. */
final class SharedWriters {
    /** A bit for each that is borrowed. Taking and returning it also publishes the writer and all that it has written. */
    private final AtomicLong borrowed = new AtomicLong();

    private final @Nullable RecordWriter[] writers = new RecordWriter[Long.SIZE];

    /** The number of the writer, or -1 if all are in use. */
    int borrow() {
        for (long taken = borrowed.get(); taken != -1; taken = borrowed.get()) {
            int number = Long.numberOfTrailingZeros(~taken);
            if (borrowed.compareAndSet(taken, taken | 1L << number)) {
                return number;
            }
        }
        return -1;
    }

    /** Null if there is no room for it. */
    @Nullable
    RecordWriter get(int number, Session session) {
        if (writers[number] == null) {
            writers[number] = RecordWriter.open(session, null);
        }
        return writers[number];
    }

    void giveBack(int number) {
        borrowed.addAndGet(-(1L << number));
    }
}
