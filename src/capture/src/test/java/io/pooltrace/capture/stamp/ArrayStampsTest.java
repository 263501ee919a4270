package io.pooltrace.capture.stamp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedList;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrayStampsTest {
    private static long read(ArrayStamps stamps, int index) {
        Stamp into = TestStamps.of(999_999);
        stamps.read(index, into);
        return TestStamps.idOf(into);
    }

    /** The larger queues give pages up as they go round. */
    @ParameterizedTest
    @ValueSource(ints = {1, 7, 256, 300, 4352, 4500})
    void stampsFollowTheirTasksRoundAQueueThatFillsAndEmpties(int capacity) {
        ArrayStamps stamps = new ArrayStamps(capacity);
        LinkedList<Long> queue = new LinkedList<>();
        Random random = new Random(capacity);
        int head = 0;
        for (long step = 1; step <= 120_000; step++) {
            boolean filling = step / 30_000 % 2 == 0;
            if (queue.size() < capacity && random.nextInt(100) < (filling ? 75 : 25)) {
                long id = step % 11 == 0 ? TestStamps.UNKNOWN : step;
                stamps.put((head + queue.size()) % capacity, id == step ? TestStamps.of(id) : null);
                queue.add(id);
            } else if (queue.size() > 1 && random.nextInt(200) == 0) {
                int place = 1 + random.nextInt(queue.size() - 1);
                queue.remove(place);
                for (; place < queue.size(); place++) {
                    stamps.move((head + place + 1) % capacity, (head + place) % capacity);
                }
            } else if (!queue.isEmpty()) {
                assertThat(read(stamps, head)).isEqualTo(queue.remove());
                stamps.headLeft(head);
                head = (head + 1) % capacity;
            }
        }
    }

    @Test
    void aLargeQueueGivesUpThePageThatItsHeadHasLeft() {
        ArrayStamps stamps = new ArrayStamps(1_000_000);
        for (int index = 0; index < 256; index++) {
            stamps.put(index, TestStamps.of(2));
            stamps.headLeft(index);
        }
        stamps.put(256, TestStamps.of(4));

        assertThat(read(stamps, 0)).isEqualTo(TestStamps.UNKNOWN);
        assertThat(read(stamps, 256)).isEqualTo(4);
        assertThat(read(stamps, 257)).isEqualTo(TestStamps.UNKNOWN);
    }
}
