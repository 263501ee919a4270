package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.Samples.KIND;
import static io.pooltrace.recording.store.Samples.MB;
import static io.pooltrace.recording.store.Samples.START;
import static io.pooltrace.recording.store.Samples.events;
import static io.pooltrace.recording.store.Samples.exit;
import static io.pooltrace.recording.store.Samples.pool;
import static io.pooltrace.recording.store.Samples.writer;
import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.recording.Burst;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Relay;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.TaskKind;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bursts and relays read back as the events that they stand for, however often they depart from the forecast. */
class BatchTest {
    private static final int WORKERS = 5;
    private static final TaskKind OTHER_KIND = new TaskKind("Other", null);

    private record Waiting(long task, long since) {}

    @TempDir
    Path dir;

    private final Random random = new Random(3);
    private final Source submitter = new Source(pool(1), "main");
    private final List<Source> workers = IntStream.range(0, WORKERS)
            .mapToObj(i -> new Source(pool(1), "w" + i))
            .toList();
    private final ArrayDeque<Waiting> queue = new ArrayDeque<>();
    private final long[] running = new long[WORKERS];
    private final long[] since = new long[WORKERS];
    private final EventBuilder builder = new EventBuilder();
    private final List<Event> expected = new ArrayList<>();
    private long time = START;
    private long lastTask;
    private int oneIn;

    @ParameterizedTest
    @ValueSource(ints = {2, 30, 5000})
    void withOneValueInSoManyUnlikely(int rarity) {
        oneIn = rarity;
        RecordingWriter writer = writer(dir, 64 * MB);
        for (int i = 0; i < 4000; i++) {
            if (queue.size() < Relay.MOST || random.nextBoolean()) {
                writer.enqueued(burst());
            } else {
                writer.relayed(relay());
            }
        }

        assertThat(events(exit(writer, time))).isEqualTo(expected);
    }

    private int surprise() {
        return random.nextInt(oneIn) == 0 ? 1 + random.nextInt(1 << random.nextInt(20)) : 0;
    }

    private Burst burst() {
        Burst burst = new Burst();
        burst.source = submitter;
        burst.firstTask = lastTask + 1 + surprise();
        burst.parent = surprise();
        burst.kind = surprise() == 0 ? KIND : OTHER_KIND;
        burst.trace = surprise() == 0 ? null : "abc";
        burst.size = 1 + random.nextInt(Burst.MOST);
        for (int i = 0; i < burst.size; i++) {
            time += random.nextInt(2) + surprise();
            lastTask = burst.firstTask + i;
            queue.add(new Waiting(lastTask, time));
            burst.times[i] = time;
            burst.depths[i] = queue.size() + surprise();
            builder.enqueued(time, submitter, lastTask, burst.parent, burst.kind, burst.trace, burst.depths[i]);
            expected.add(builder.event());
        }
        return burst;
    }

    private Relay relay() {
        Relay relay = new Relay();
        relay.kind = surprise() == 0 ? KIND : OTHER_KIND;
        relay.workerCount = WORKERS;
        workers.toArray(relay.workers);
        relay.size = 1 + random.nextInt(Relay.MOST);
        for (int i = 0; i < relay.size; i++) {
            int worker = random.nextInt(WORKERS);
            Waiting next = surprise() == 0 ? queue.removeFirst() : queue.removeLast();
            time += random.nextInt(9) + surprise();
            relay.worker[i] = worker;
            relay.times[i] = time;
            relay.completed[i] = running[worker];
            relay.runMicros[i] = time - since[worker] + surprise();
            relay.started[i] = next.task();
            relay.waitMicros[i] = time - next.since() + surprise();
            builder.completed(time, workers.get(worker), running[worker], relay.kind, null, relay.runMicros[i]);
            expected.add(builder.event());
            builder.started(time, workers.get(worker), next.task(), relay.kind, null, relay.waitMicros[i]);
            expected.add(builder.event());
            running[worker] = next.task();
            since[worker] = time;
        }
        return relay;
    }
}
