package io.pooltrace.capture.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RareEventQueueTest {
    private final RareEventQueue<TestEvent> queue = new RareEventQueue<>(3 * TestEvent.BYTES, new ReaderSignal());

    @Test
    void theOldestComesFirstAndStaysUntilRemoved() {
        queue.offer(new TestEvent(1));
        queue.offer(new TestEvent(2));
        assertThat(queue.peek().number).isEqualTo(1);
        queue.offer(new TestEvent(3));

        assertThat(TestEvent.drain(queue)).containsExactly(1, 2, 3);
    }

    @Test
    void anEventTakesRoomUntilItIsReleased() {
        for (int number = 1; number <= 3; number++) {
            assertThat(queue.offer(new TestEvent(number))).isTrue();
        }
        TestEvent first = queue.peek();
        queue.remove();
        assertThat(queue.offer(new TestEvent(4))).isFalse();

        queue.release(first);

        assertThat(queue.offer(new TestEvent(5))).isTrue();
        assertThat(TestEvent.drain(queue)).containsExactly(2, 3, 5);
    }
}
