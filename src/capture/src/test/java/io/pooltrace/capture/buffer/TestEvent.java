package io.pooltrace.capture.buffer;

import java.util.ArrayList;
import java.util.List;

/** A rare event whose field is not final, so only the queue's own ordering publishes it. */
final class TestEvent extends RareEventQueue.Entry<TestEvent> {
    static final int BYTES = 100;

    int number;

    TestEvent(int number) {
        this.number = number;
    }

    @Override
    protected int bytes() {
        return BYTES;
    }

    static List<Integer> drain(RareEventQueue<TestEvent> queue) {
        List<Integer> numbers = new ArrayList<>();
        for (TestEvent event = queue.peek(); event != null; event = queue.peek()) {
            numbers.add(event.number);
            queue.remove();
            queue.release(event);
        }
        return numbers;
    }
}
