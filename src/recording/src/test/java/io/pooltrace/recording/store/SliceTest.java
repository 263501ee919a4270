package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.Samples.KIND;
import static io.pooltrace.recording.store.Samples.MB;
import static io.pooltrace.recording.store.Samples.POOL;
import static io.pooltrace.recording.store.Samples.START;
import static io.pooltrace.recording.store.Samples.drain;
import static io.pooltrace.recording.store.Samples.events;
import static io.pooltrace.recording.store.Samples.everyEvent;
import static io.pooltrace.recording.store.Samples.exit;
import static io.pooltrace.recording.store.Samples.pool;
import static io.pooltrace.recording.store.Samples.writer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pooltrace.capture.model.Removal;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.TaskKind;
import io.pooltrace.recording.TimeOrder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Events that are written thread by thread read back in time order. */
class SliceTest {
    @TempDir
    Path dir;

    private final Random random = new Random(3);
    private final EventBuilder builder = new EventBuilder();
    private final List<Event> slice = new ArrayList<>();
    private final List<Event> expected = new ArrayList<>();
    private final Source main = new Source(POOL, "main");
    private final Source worker = new Source(POOL, "worker");
    private RecordingWriter writer;
    private int oneIn;

    private void tell(Consumer<EventSink> event) {
        event.accept(writer);
        event.accept(builder);
        slice.add(builder.event());
    }

    private void endSlice() {
        writer.endSlice();
        expected.addAll(TimeOrder.merge(slice));
        slice.clear();
    }

    private int surprise() {
        return random.nextInt(oneIn) == 0 ? 1 + random.nextInt(1 << random.nextInt(18)) : 0;
    }

    private int signedSurprise() {
        return random.nextBoolean() ? surprise() : -surprise();
    }

    /** Returns the time of the last event. */
    private long act(Source source, long from, List<TaskKind> kinds) {
        long time = from;
        long task = 1_000_000 + random.nextInt(1000);
        for (int i = random.nextInt(100); i > 0; i--) {
            long at = time + random.nextInt(2) + surprise();
            long end = at + random.nextInt(3) + surprise();
            long id = task + 1 + signedSurprise();
            long parent = surprise();
            int number = i + signedSurprise();
            long run = end - at + signedSurprise();
            TaskKind kind = kinds.get(random.nextInt(kinds.size()));
            TaskKind kindAtEnd = surprise() == 0 ? kind : KIND;
            String trace = surprise() == 0 ? null : "abc";
            if (source.thread().endsWith("0")) {
                tell(sink -> sink.enqueued(at, source, id, parent, kind, trace, number));
            } else {
                tell(sink -> sink.started(at, source, id, kind, trace, number));
                tell(sink -> sink.completed(end, source, id + parent, kindAtEnd, trace, run));
            }
            time = end;
            task = id;
        }
        return time;
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 30, 5000})
    void withOneValueInSoManyUnlikely(int rarity) throws IOException {
        oneIn = rarity;
        writer = writer(dir, 64 * MB);
        List<Source> sources = new ArrayList<>();
        List<TaskKind> kinds = new ArrayList<>();
        long time = START;
        for (int round = 0; round < 150; round++) {
            sources.add(new Source(pool(round % 3), "t" + round % 40));
            kinds.add(new TaskKind("K" + round, null));
            long start = time;
            writer.beginSlice();
            for (int i = 0; i < 8; i++) {
                time = Math.max(time, act(sources.get(random.nextInt(sources.size())), start, kinds));
                if (random.nextInt(10) == 0) {
                    everyEvent(start).forEach(event -> tell(sink -> sink.event(event)));
                    time = Math.max(time, start + 11);
                }
            }
            endSlice();
            if (random.nextInt(4) == 0) {
                time = act(sources.get(0), time, kinds);
                expected.addAll(slice);
                slice.clear();
            }
        }

        Recording run = exit(writer, time);

        assertThat(events(run)).isEqualTo(expected).isSortedAccordingTo(Comparator.comparingLong(Event::time));
        for (int i = 0; i < 10; i++) {
            long since = expected.get(random.nextInt(expected.size())).time();
            assertThat(drain(run.events(since, since + 500)))
                    .isEqualTo(expected.stream()
                            .filter(e -> e.time() >= since && e.time() <= since + 500)
                            .toList());
        }
        try (OutputStream out = Files.newOutputStream(dir.resolve("bundle"))) {
            Bundle.write(run, Long.MIN_VALUE, Long.MAX_VALUE, out);
        }
        assertThat(events(Recording.open(dir.resolve("bundle")))).isEqualTo(expected);
    }

    @Test
    void thousandsOfThreadsAndKindsFitOneSliceUnderATinyCap() {
        writer = writer(dir, MB);
        assertThat(writer.sliceEvents()).isEqualTo(512);
        writer.beginSlice();
        for (int thread = 0; thread < 5000; thread++) {
            Source source = new Source(POOL, "virtual-" + thread);
            TaskKind kind = new TaskKind("K" + thread, null);
            long first = START + random.nextInt(1000);
            for (long i = 0; i < 4; i++) {
                long step = i;
                tell(sink -> sink.started(first + 100 * step, source, 16_000 * step, kind, null, 16_000 * step));
            }
        }
        endSlice();

        assertThat(events(exit(writer, START + 2000))).isEqualTo(expected);
    }

    @Test
    void aSliceTooLargeForABlockKeepsItsOrderAndCountsWhatItLeavesOut() {
        writer = writer(dir, 256 * MB);
        writer.beginSlice();
        for (int i = 0; i < 300; i++) {
            Event notice = new Event.Notice(START + i, null, false, (i + "-").repeat(4000));
            tell(sink -> sink.event(notice));
        }
        writer.enqueued(START + 1, main, 1, 0, KIND, null, 1);
        tell(sink -> sink.enqueued(START + 290, main, 2, 0, KIND, null, 2));
        endSlice();

        assertThat(writer.takeLost()).isOne();
        assertThat(events(exit(writer, START + 300))).isEqualTo(expected);
    }

    @Test
    void millionsOfRemovalsTakeTwoBytesEach() {
        writer = writer(dir, 256 * MB);
        writer.beginSlice();
        for (int task = 1; task <= 1_500_000; task++) {
            writer.removed(START, main, task, KIND, null, Removal.DRAINED);
        }
        writer.endSlice();

        Recording run = exit(writer, START);

        long count = 0;
        try (EventCursor cursor = run.events()) {
            while (cursor.next() instanceof Event.TaskRemoved removed
                    && removed.task().id() == count + 1) {
                count++;
            }
        }
        assertThat(count).isEqualTo(1_500_000);
        assertThat(Samples.bytesIn(run.path())).isLessThan(2 * count);
    }

    @Test
    void aSliceLeftOpenGoesOnAtTheNextAndEndsAtAFlush() {
        writer = writer(dir, MB);
        writer.beginSlice();
        tell(sink -> sink.started(START + 5, worker, 1, KIND, null, 5));
        writer.beginSlice();
        tell(sink -> sink.enqueued(START, main, 1, 0, KIND, null, 1));
        writer.flush();

        assertThat(events(exit(writer, START + 5))).containsExactly(slice.get(1), slice.get(0));
    }

    @Test
    void anErrorWithinASliceCostsOnlyItsBlock() {
        writer = writer(dir, MB);
        writer.beginSlice();
        writer.enqueued(START, main, 1, 0, KIND, null, 1);
        writer.enqueued(START, main, 2, 0, KIND, null, 2);
        assertThatThrownBy(() -> writer.removed(START, main, 1, KIND, null, null))
                .isInstanceOf(NullPointerException.class);
        writer.beginSlice();
        tell(sink -> sink.enqueued(START + 5, main, 3, 0, KIND, null, 3));
        tell(sink -> sink.started(START + 1, worker, 2, KIND, null, 1));
        endSlice();

        assertThat(writer.takeLost()).isEqualTo(2);
        assertThat(events(exit(writer, START + 5))).isEqualTo(expected);
    }
}
