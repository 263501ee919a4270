package io.pooltrace.recorder.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.recording.Task;
import java.util.List;
import org.junit.jupiter.api.Test;

class QueueModelTest {
    private static final int SAME = 7;
    private static final long SECOND = 1_000_000;

    private final Queued task = new Queued();
    private QueueModel queue = model(true);
    private long lastId;

    private static QueueModel model(boolean fifo) {
        return new QueueModel(new PageStore(1 << 20), new ReusedTasks(), fifo, false);
    }

    private void add(int hash, long micros) {
        task.set(++lastId, micros, 0, 0, null);
        queue.add(hash, task);
    }

    private long take(int hash, long micros) {
        if (!queue.take(hash, micros, task)) {
            queue.takeRejected(hash, task);
        }
        return task.id;
    }

    @Test
    void oneObjectQueuedManyTimesLeavesOldestFirst() {
        for (int i = 0; i < 3; i++) {
            add(SAME, i * SECOND);
        }
        assertThat(List.of(take(SAME, 9 * SECOND), take(SAME, 9 * SECOND), take(SAME, 9 * SECOND)))
                .containsExactly(1L, 2L, 3L);
    }

    @Test
    void aTaskInADescheduledWorkersHandsKeepsItsIdWhenOthersLeaveUnseen() {
        for (int hash = 101; hash <= 110; hash++) {
            add(hash, 0);
        }
        // A worker holds the first, and the application has polled the next three.
        queue.audit(6, 10, 1, 0, 0);
        assertThat(take(105, 20)).isEqualTo(5);
        assertThat(take(101, 30)).isEqualTo(1);
        assertThat(queue.depth()).isEqualTo(5);

        // A worker holds the sixth, and the application has cleared the rest.
        queue.audit(0, 40, 1, 0, 0);
        assertThat(take(106, 50)).isEqualTo(6);
        assertThat(queue.depth()).isZero();
    }

    @Test
    void aClearedQueueDoesNotLendItsWaitsToLaterSubmissions() {
        for (int i = 0; i < 10; i++) {
            add(SAME, 0);
        }
        assertThat(queue.audit(0, SECOND, 1, 0, 0)).isEqualTo(10);
        add(SAME, SECOND);
        assertThat(take(SAME, SECOND + 5)).isEqualTo(11);
    }

    @Test
    void aMatchThatOneUnseenPollWouldChangeIsUnknown() {
        add(SAME, 0);
        add(SAME, SECOND);
        queue.audit(1, SECOND + 10, 2, 0, 0);
        assertThat(take(SAME, SECOND + 20)).isEqualTo(Task.NONE);
    }

    @Test
    void anUnseenPollIsCertainOnceNoWorkerOwnsUpToIt() {
        add(SAME, 0);
        add(SAME, SECOND);
        queue.audit(1, 2 * SECOND, 2, 0, 0);
        assertThat(queue.audit(1, 3 * SECOND, 2, 0, 0)).isEqualTo(1);
        queue.settle();
        assertThat(take(SAME, 4 * SECOND)).isEqualTo(2);
    }

    @Test
    void aWorkerThatWasLongDescheduledWithItsTaskStillGetsItsMatch() {
        add(SAME, 0);
        add(SAME, SECOND);
        queue.audit(1, 2 * SECOND, 2, 0, 0);
        queue.audit(1, 3 * SECOND, 2, 0, 0);
        queue.audit(2, 4 * SECOND, 0, 0, 0);
        queue.settle();
        assertThat(List.of(take(SAME, 4 * SECOND), take(SAME, 5 * SECOND))).containsExactly(1L, 2L);
    }

    @Test
    void distinctTasksAreMatchedWhateverElseWasRemovedOrInserted() {
        for (int hash = 1; hash <= 20; hash++) {
            add(hash, hash);
        }
        queue.audit(10, SECOND, 1, 0, 0);
        assertThat(take(11, SECOND)).isEqualTo(11);
        assertThat(queue.depth()).isEqualTo(9);
        queue.audit(10, 2 * SECOND, 1, 0, 0);
        assertThat(take(999, 2 * SECOND)).isEqualTo(Task.NONE);
        assertThat(take(12, 2 * SECOND)).isEqualTo(12);
    }

    @Test
    void aReusedTaskIsUnknownFromALossUntilTheQueueIsEmpty() {
        add(SAME, 0);
        add(SAME, 1);
        queue.eventsLost();
        assertThat(take(SAME, SECOND)).isEqualTo(Task.NONE);
        queue.audit(0, 2 * SECOND, 0, 0, 0);
        add(SAME, 2 * SECOND);
        assertThat(take(SAME, 3 * SECOND)).isEqualTo(3);
    }

    @Test
    void collidingHashesInALargePriorityQueueAreBothUnknown() {
        queue = model(false);
        for (int hash = 1; hash <= 2000; hash++) {
            add(hash, hash);
        }
        add(5, 2001);
        assertThat(take(5, SECOND)).isEqualTo(Task.NONE);
        assertThat(take(5, SECOND)).isEqualTo(Task.NONE);
        assertThat(take(1500, SECOND)).isEqualTo(1500);
    }

    @Test
    void aRejectedTaskThatItsHandlerQueuesKeepsItsId() {
        task.set(42, 0, 0, 0, null);
        queue.addRejected(9, task);
        assertThat(take(9, SECOND)).isEqualTo(42);
    }
}
