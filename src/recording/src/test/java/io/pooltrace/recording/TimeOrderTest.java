package io.pooltrace.recording;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.model.ExecutorKind;
import io.pooltrace.capture.model.Outcome;
import io.pooltrace.capture.model.Removal;
import io.pooltrace.capture.model.SpawnReason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimeOrderTest {
    private static final PoolInfo POOL =
            new PoolInfo(1, 1, "orders", null, null, "P", "Q", 9, ExecutorKind.THREAD_POOL, null);

    private static Task task(long id) {
        return new Task(id, Task.NONE, TaskKind.UNKNOWN, null);
    }

    private static Event enqueued(long time, String thread, long id) {
        return new Event.TaskEnqueued(time, POOL, thread, task(id), 1);
    }

    private static Event started(String thread, long id, long waitMicros) {
        return new Event.TaskStarted(5, POOL, thread, task(id), waitMicros);
    }

    private static Event finished(String thread, long id, long runMicros, Outcome outcome) {
        return new Event.TaskFinished(5, POOL, thread, task(id), runMicros, outcome, null, null);
    }

    @Test
    void threadsAreMergedByTime() {
        Random random = new Random(1);
        List<Event> events = new ArrayList<>();
        for (int thread = 0; thread < 300; thread++) {
            long time = 0;
            for (int i = random.nextInt(30); i > 0; i--) {
                time += random.nextInt(20);
                events.add(enqueued(time, "t" + thread / 2, events.size()));
            }
        }

        assertThat(TimeOrder.merge(events))
                .isEqualTo(events.stream()
                        .sorted(Comparator.comparingLong(Event::time))
                        .toList());
        assertThat(TimeOrder.merge(List.of())).isEmpty();
    }

    @Test
    void tiesFallTheSameWayWhicheverThreadComesFirst() {
        List<Event> inOrder = List.of(
                new Event.PoolChanged(
                        5, EventType.POOL_CREATED, POOL, "a", new Settings(1, 1, 0, false, "P"), null, null),
                finished("b", 1, 3, Outcome.COMPLETED),
                started("c", 2, 1),
                enqueued(5, "d", 3),
                new Event.TaskRemoved(5, POOL, "e", task(3), Removal.REMOVED),
                enqueued(5, "f", 4),
                new Event.WorkerCreated(5, POOL, "g", task(6), "j", true, 1, 1, SpawnReason.BELOW_CORE),
                started("h", 4, 0),
                finished("i", 4, 0, Outcome.THREW),
                started("j", 6, 0),
                new Event.Notice(5, null, false, "last"));
        List<Event> shuffled = new ArrayList<>(inOrder);

        for (int seed = 0; seed < 50; seed++) {
            Collections.shuffle(shuffled, new Random(seed));
            assertThat(TimeOrder.merge(shuffled)).isEqualTo(inOrder);
        }
    }

    @Test
    void aThreadKeepsItsOwnOrderWithinAMicrosecond() {
        List<Event> events = List.of(
                started("w", 9, 0),
                finished("w", 9, 0, Outcome.THREW),
                started("w", 2, 4),
                finished("w", 2, 0, Outcome.COMPLETED));

        assertThat(TimeOrder.merge(events)).isEqualTo(events);
    }
}
