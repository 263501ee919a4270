package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.Samples.KIND;
import static io.pooltrace.recording.store.Samples.MB;
import static io.pooltrace.recording.store.Samples.POOL;
import static io.pooltrace.recording.store.Samples.START;
import static io.pooltrace.recording.store.Samples.bytesIn;
import static io.pooltrace.recording.store.Samples.close;
import static io.pooltrace.recording.store.Samples.events;
import static io.pooltrace.recording.store.Samples.everyEvent;
import static io.pooltrace.recording.store.Samples.exit;
import static io.pooltrace.recording.store.Samples.info;
import static io.pooltrace.recording.store.Samples.pool;
import static io.pooltrace.recording.store.Samples.status;
import static io.pooltrace.recording.store.Samples.window;
import static io.pooltrace.recording.store.Samples.writer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.Outcome;
import io.pooltrace.capture.model.RejectReason;
import io.pooltrace.capture.model.Removal;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.EventType;
import io.pooltrace.recording.Evidence;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Summary.CallerRuns;
import io.pooltrace.recording.Summary.ChildLoad;
import io.pooltrace.recording.Summary.KindLoad;
import io.pooltrace.recording.Summary.Milestone;
import io.pooltrace.recording.Summary.RunEnd;
import io.pooltrace.recording.Summary.Window;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoundTripTest {
    private static final long[] EDGES = {
        0, 1, -1, 16_383, 16_384, (1 << 28) - 2, (1 << 28) - 1, 1L << 57, Long.MAX_VALUE, Long.MIN_VALUE
    };

    @TempDir
    Path dir;

    @Test
    void everyEventAndSummary() {
        List<Event> events = everyEvent(START);
        List<Summary> summaries = new ArrayList<>();
        events.forEach(event -> summaries.add(new Milestone(event)));
        long[] counts =
                LongStream.range(0, Counts.SIZE).map(i -> i * i * 1000 - 1).toArray();
        summaries.add(new Window(
                START,
                START + 20,
                7,
                new Settings(0, Integer.MAX_VALUE, Long.MAX_VALUE, true, "X"),
                new Counts(counts),
                new Gauges(1, 2, -1),
                new Gauges(4, 5, 6),
                7,
                8,
                Durations.of(0, 5, 5, 1L << 40),
                Durations.of(new Random(1).longs(3000, 0, 1 << 30).toArray()),
                List.of(new KindLoad(KIND, 1, 2, 3, 4, 5, 6, 7, 8)),
                List.of(new CallerRuns("nio", 1, 2, 3, 4)),
                List.of(new ChildLoad(1, 2, 3))));
        summaries.add(window(START + 21, 7, Durations.EMPTY, Durations.EMPTY));
        summaries.add(status(START + 30, POOL, 99));
        summaries.add(new RunEnd(START + 40, Summary.Ending.DETACHED));
        RecordingWriter writer = writer(dir, 256 * MB);
        events.forEach(writer::event);
        writer.summary(status(START, POOL, 1));
        summaries.forEach(writer::summary);
        close(writer);

        Recording run = Recording.open(dir);
        assertThat(events).extracting(Event::type).contains(EventType.values());
        assertThat(Summary.class.getPermittedSubclasses())
                .as("EvidenceCodecTest has the rest")
                .filteredOn(type -> type != Evidence.class)
                .allMatch(type -> summaries.stream().anyMatch(type::isInstance));
        assertThat(events(run)).isEqualTo(events);
        assertThat(run.summaries()).isEqualTo(summaries);
        assertThat(run.info()).isEqualTo(info(START));
        assertThat(run.state()).isEqualTo(RunState.DETACHED);
        assertThat(run.end()).isEqualTo(START + 40);
        assertThat(run.detail()).containsExactly(new Span(START, START + 11));
        assertThat(run.hasAllDetail()).isTrue();
        assertThat(run.damage()).isEmpty();
    }

    @Test
    void commonEventsWithAnyValues() {
        Random random = new Random(2);
        List<Source> sources = LongStream.range(0, 300)
                .mapToObj(i -> new Source(pool((int) i % 7), "t" + i))
                .toList();
        List<TaskKind> kinds = List.of(KIND, TaskKind.UNKNOWN, new TaskKind("K", null));
        List<String> traces = Arrays.asList(
                null,
                null,
                "abc",
                new String("abc"),
                "",
                "追踪",
                "ABC",
                "abç",
                "0f".repeat(16),
                "9e".repeat(64),
                "1".repeat(129));
        RecordingWriter writer = writer(dir, 16 * MB);
        EventBuilder builder = new EventBuilder();
        List<Event> expected = new ArrayList<>();
        LongSupplier any = () -> random.nextInt(9) == 0 ? EDGES[random.nextInt(EDGES.length)] : random.nextInt(40);
        Rejection rejection = null;
        long time = START;
        for (int i = 0; i < 40_000; i++) {
            time += random.nextInt(1 << random.nextInt(30));
            Source source = sources.get(random.nextInt(1 + random.nextInt(sources.size())));
            TaskKind kind = kinds.get(random.nextInt(kinds.size()));
            String trace = traces.get(random.nextInt(traces.size()));
            long task = any.getAsLong();
            long other = any.getAsLong();
            int depth = (int) any.getAsLong();
            if (i % 100 == 0) {
                rejection =
                        new Rejection(RejectReason.SHUT_DOWN, Fate.THROWN, "P", depth, (int) task, (int) other, depth);
                everyEvent(time).forEach(writer::event);
                expected.addAll(everyEvent(time));
                time += 11;
            }
            int operation = random.nextInt(5);
            for (EventSink sink : List.of(writer, builder)) {
                switch (operation) {
                    case 0 -> sink.enqueued(time, source, task, other, kind, trace, depth);
                    case 1 -> sink.rejected(time, source, task, other, kind, trace, rejection);
                    case 2 -> sink.started(time, source, task, kind, trace, other);
                    case 3 -> sink.removed(time, source, task, kind, trace, Removal.values()[i % 3]);
                    default -> sink.completed(time, source, task, kind, trace, other);
                }
            }
            expected.add(builder.event());
        }

        Recording run = exit(writer, time);
        assertThat(run.segments()).hasSizeGreaterThan(2);
        assertThat(events(run)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"400, 1, 12", "400, 8, 12", "400, 200, 19", "2000000, 2, 9", "2000000, 200, 12"})
    void aTaskTakesFewBytes(int tasksPerSecond, int workers, int most) {
        RecordingWriter writer = writer(dir, 256 * MB);
        Traffic traffic = new Traffic(writer, tasksPerSecond, workers).run(24_000);
        Recording run = exit(writer, traffic.time);

        long bytes = bytesIn(run.path())
                - run.path().resolve(RunFolder.SUMMARIES).toFile().length()
                + traffic.summaryBytes;
        assertThat((double) bytes / traffic.tasks).isLessThan(most);
        assertThat(events(run)).isEqualTo(traffic.events);
    }

    @Test
    void everNewNamesRestartTheDictionaries() {
        List<DetailBlock> blocks = new ArrayList<>();
        DetailEncoder encoder = new DetailEncoder(blocks::add, Long.MAX_VALUE);
        for (int i = 0; i < 100_000; i++) {
            encoder.enqueued(START + i, new Source(POOL, "virtual-" + i), i + 1, 0, KIND, null, 1);
        }

        assertThat(blocks).filteredOn(DetailBlock::isRestart).hasSizeGreaterThan(6);
    }

    @Test
    void aKindFirstMetInTheRareEventThatFillsABlock() {
        RecordingWriter writer = writer(dir, MB);
        Source source = new Source(POOL, "main");
        Event failed = new Event.TaskFinished(
                START,
                POOL,
                "w",
                new Task(1, 0, new TaskKind("New", null), null),
                1,
                Outcome.THREW,
                "E",
                "m".repeat(3000));
        writer.enqueued(START, source, 1, 0, KIND, null, 1);
        writer.event(failed);
        writer.enqueued(START, source, 2, 0, KIND, null, 7);

        assertThat(events(exit(writer, START)))
                .endsWith(failed, new Event.TaskEnqueued(START, POOL, "main", new Task(2, 0, KIND, null), 7));
    }

    @Test
    void aVeryLongTextIsCut() {
        RecordingWriter writer = writer(dir, MB);
        writer.event(new Event.Notice(START, null, false, "长".repeat(2_000_000)));

        assertThat(events(exit(writer, START)))
                .containsExactly(new Event.Notice(START, null, false, "长".repeat(FieldWriter.MAX_TEXT_CHARS)));
    }

    @Test
    void anErrorWithinAnEventCostsOnlyItsBlock() {
        RecordingWriter writer = writer(dir, MB);
        Source source = new Source(POOL, "main");
        writer.enqueued(START, source, 1, 0, KIND, null, 1);
        assertThatThrownBy(() ->
                        writer.rejected(START, source, 2, 0, KIND, null, new Rejection(null, null, "", 0, 0, 0, 0)))
                .isInstanceOf(NullPointerException.class);
        writer.enqueued(START + 1, source, 3, 0, KIND, null, 2);

        Recording run = exit(writer, START + 1);
        assertThat(events(run))
                .containsExactly(
                        new Event.TaskEnqueued(START + 1, POOL, "main", new Task(3, 0, KIND, null), 2),
                        new Event.EventsLost(START + 1, 1));
        assertThat(run.damage()).isEmpty();
    }
}
