package io.pooltrace.capture.buffer;

import java.util.concurrent.atomic.AtomicLong;

/** Writes numbers, each with a second word and an object by which {@link TestReader} knows a damaged record. */
final class TestWriter extends ThreadBuffer {
    static final int TAG = 21;

    /** Its field is not final, so only the buffer's own ordering publishes it. */
    static final class Payload {
        long number;
    }

    final AtomicLong lost = new AtomicLong();
    final TestReader reader = new TestReader(this);
    int chunksBegun;

    TestWriter(PageSupply supply) {
        super(supply);
    }

    boolean write(long micros, long number) {
        return write(micros, number, 0);
    }

    boolean write(long micros, long number, int heldBytes) {
        if (!reserve(micros)) {
            return false;
        }
        putNumber(number, heldBytes);
        publish();
        return true;
    }

    void putNumber(long number, int heldBytes) {
        Payload payload = new Payload();
        payload.number = number;
        put(TAG, number, ~number, payload, heldBytes);
    }

    @Override
    protected void chunkBegins() {
        chunksBegun++;
    }

    @Override
    protected Runnable lossOf(long[] words, Object[] objects, int records) {
        return () -> lost.addAndGet(records);
    }
}
