package io.pooltrace.capture.probe;

import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/** Virtual threads are too many to have a buffer each, so those that are not workers borrow one for each write. */
final class SharedWriters {
    private static final int COUNT = 64;

    /** 1 while borrowed. Taking and returning the flag also publishes the writer and all that it has written. */
    private final AtomicIntegerArray borrowed = new AtomicIntegerArray(COUNT);

    private final @Nullable RecordWriter[] writers = new RecordWriter[COUNT];

    /** The number of the writer, or -1 if all are in use. */
    int borrow() {
        for (int number = 0; number < COUNT; number++) {
            if (borrowed.get(number) == 0 && borrowed.compareAndSet(number, 0, 1)) {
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
        borrowed.set(number, 0);
    }
}
