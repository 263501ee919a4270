package io.pooltrace.capture.buffer;

import java.util.ArrayList;
import java.util.List;

/** Reads what a {@link TestWriter} wrote. */
final class TestReader extends BufferReader {
    /** Stands for a record whose parts do not belong together. */
    static final long DAMAGED = -1;

    TestReader(TestWriter writer) {
        super(writer);
    }

    List<Long> drain() {
        List<Long> numbers = new ArrayList<>();
        while (next(Long.MAX_VALUE)) {
            boolean whole = tag() == TestWriter.TAG
                    && secondWord() == ~value()
                    && object() instanceof TestWriter.Payload payload
                    && payload.number == value();
            numbers.add(whole ? value() : DAMAGED);
        }
        return numbers;
    }

    /** Goes through every step of taking the page from a thread that last wrote at that time. */
    void reclaim(long lastWriteMicros) {
        for (int reading = 1; reading <= READINGS_OF_GRACE + 1; reading++) {
            reclaimIfIdle(lastWriteMicros + reading * IDLE_MICROS);
        }
    }
}
