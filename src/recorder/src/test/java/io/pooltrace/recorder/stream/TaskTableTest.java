package io.pooltrace.recorder.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskTableTest {
    private static final long ROOM = 4 << 20;

    private final PageStore store = new PageStore(ROOM);
    private final TaskTable table = new TaskTable(store);
    private final Queued task = new Queued();

    @ParameterizedTest
    @CsvSource({"1, 3, 1", "2, 1000000, 4", "3, 1000000, 100000", "4, 50, 100000", "5, 1000000, 60"})
    void agreesWithAPlainListWhateverOrderTasksLeaveIn(long seed, int hashes, int reach) {
        Random random = new Random(seed);
        List<long[]> expected = new ArrayList<>();
        for (int step = 1; step <= 40_000; step++) {
            boolean growing = step / 4000 % 2 == 0;
            if (expected.isEmpty() || random.nextInt(10) < (growing ? 7 : 3)) {
                int hash = 1 + random.nextInt(hashes);
                task.set(step, step * 3L, step % 1000, step % 7, step % 5 == 0 ? "t" + step : null);
                assertThat(table.add(hash, task)).isTrue();
                expected.add(new long[] {hash, step});
            } else {
                long hash = expected.get(random.nextInt(Math.min(reach, expected.size())))[0];
                int oldest = 0;
                while (expected.get(oldest)[0] != hash) {
                    oldest++;
                }
                long id = expected.remove(oldest)[1];
                int entry = table.find((int) hash);
                table.read(entry, task);
                table.remove(entry);
                assertThat(task.id + " " + task.micros + " " + task.kind + " " + task.parentSlot + " " + task.trace)
                        .isEqualTo(id + " " + id * 3 + " " + id % 1000 + " " + id % 7 + " "
                                + (id % 5 == 0 ? "t" + id : null));
            }
        }
        assertThat(table.size()).isEqualTo(expected.size());
        assertThat(table.find(Integer.MAX_VALUE)).isEqualTo(TaskTable.ABSENT);
        table.clear();
        assertThat(store.reserve(ROOM)).as("all memory came back").isTrue();
    }

    @Test
    void oneTaskThatStaysDoesNotPinTheMemoryOfThoseThatPassIt() {
        for (int hash = 1; hash <= 100; hash++) {
            table.add(hash, task);
        }
        for (int hash = 101; hash < 1_000_000; hash++) {
            assertThat(table.add(hash, task)).isTrue();
            table.remove(table.find(hash));
        }
        assertThat(table.size()).isEqualTo(100);
        assertThat(store.reserve(ROOM - 64 * 1024)).isTrue();
    }

    @Test
    void takesAtMost32BytesATaskAndRefusesPastTheCap() {
        int added = 0;
        while (table.add(added + 1, task)) {
            added++;
        }
        assertThat(ROOM / added).isLessThanOrEqualTo(28);
    }
}
