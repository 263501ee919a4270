package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.Samples.MB;
import static io.pooltrace.recording.store.Samples.SECOND;
import static io.pooltrace.recording.store.Samples.START;
import static io.pooltrace.recording.store.Samples.await;
import static io.pooltrace.recording.store.Samples.bytesIn;
import static io.pooltrace.recording.store.Samples.drain;
import static io.pooltrace.recording.store.Samples.events;
import static io.pooltrace.recording.store.Samples.exit;
import static io.pooltrace.recording.store.Samples.only;
import static io.pooltrace.recording.store.Samples.reaches;
import static io.pooltrace.recording.store.Samples.segment;
import static io.pooltrace.recording.store.Samples.writer;
import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.recording.Event;
import io.pooltrace.recording.Summary.Window;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class RotationTest {
    @TempDir
    Path dir;

    @Test
    void theCapHoldsAndTheLatestDetailStays() {
        RecordingWriter writer = writer(dir, MB);
        Traffic traffic = new Traffic(writer, 400, 8).run(100_000);
        Recording run = exit(writer, traffic.time);

        assertThat(bytesIn(run.path())).isBetween(MB / 4, MB - Shares.logBytes(MB) - Shares.incidentBytes(MB));
        assertThat(run.hasAllDetail()).isFalse();
        assertThat(run.detail()).hasSize(1);
        List<Event> events = events(run);
        assertThat(events)
                .isEqualTo(traffic.events.subList(traffic.events.size() - events.size(), traffic.events.size()));
        assertThat(events.get(0).time()).isEqualTo(run.detail().get(0).from());
        assertThat(only(Window.class, run.summaries()).get(0).start()).isEqualTo(START);
        assertThat(run.damage()).isEmpty();
    }

    @Test
    void theEarliestIncidentsOutliveRotation() {
        RecordingWriter writer = writer(dir, MB);
        Traffic traffic = new Traffic(writer, 400, 8).run(10_000);
        long first = traffic.time;
        writer.keep(first - 2 * SECOND, first + 5 * SECOND);
        traffic.run(20_000);
        long second = traffic.time;
        writer.keep(second - SECOND, Long.MAX_VALUE);
        Recording run = exit(writer, traffic.run(90_000).time);

        assertThat(bytesIn(run.path())).isLessThan(MB - Shares.logBytes(MB));
        assertThat(run.detail()).hasSize(3);
        assertThat(drain(run.events(first - 2 * SECOND, first + 5 * SECOND)))
                .isEqualTo(traffic.between(first - 2 * SECOND, first + 5 * SECOND));
        assertThat(drain(run.events(second - SECOND, second + SECOND)))
                .isEqualTo(traffic.between(second - SECOND, second + SECOND));
    }

    @Test
    void eachSegmentReadsAlone() throws IOException {
        RecordingWriter writer = writer(dir, MB);
        Traffic traffic = new Traffic(writer, 400, 8).run(10_000);
        Recording run = exit(writer, traffic.time);

        List<Event> joined = new ArrayList<>();
        for (int number = 1; number <= run.segments().size(); number++) {
            Recording alone = Recording.open(Files.copy(segment(run, number), dir.resolve("copy" + number)));
            joined.addAll(events(alone));
            assertThat(alone.info()).isEqualTo(run.info());
            assertThat(alone.damage()).isEmpty();
        }
        assertThat(run.segments()).hasSizeGreaterThan(3);
        assertThat(joined).isEqualTo(traffic.events);
    }

    @Test
    void aSpanIsExactAndWhatComesBeforeIsNotDecoded() throws IOException {
        RecordingWriter writer = writer(dir, 256 * MB);
        Traffic traffic = new Traffic(writer, 1_000_000, 2).run(150_000);
        Recording run = exit(writer, traffic.time);
        try (RandomAccessFile file = new RandomAccessFile(segment(run, 1).toFile(), "rw")) {
            file.seek(100_000);
            file.writeLong(0);
        }

        long since = traffic.time - 20_000;
        assertThat(drain(run.events(since, since + 999))).isNotEmpty().isEqualTo(traffic.between(since, since + 999));
        assertThat(run.damage()).isEmpty();
        events(run);
        assertThat(run.damage()).singleElement().asString().contains("detail-000001.ptr fails its checksum");
    }

    @Test
    void whatALiveRunRotatesAwayUnderAReaderIsNoDamage() throws InterruptedException, IOException {
        RecordingWriter writer = writer(dir, MB);
        Traffic traffic = new Traffic(writer, 400, 8).run(10_000);
        await(() -> reaches(writer.folder(), run -> run.segments().size() > 2));
        Recording read = Recording.open(dir);
        Recording followed = Recording.open(dir);
        int lastListed = followed.segments().size();

        traffic.run(100_000);
        await(() -> reaches(
                writer.folder(),
                run -> run.segments().stream()
                        .findFirst()
                        .filter(oldest -> oldest.header().number() > lastListed + 1)
                        .isPresent()));

        assertThat(events(read)).isEmpty();
        assertThat(read.summaries()).isNotEmpty();
        Bundle.write(read, Long.MIN_VALUE, Long.MAX_VALUE, OutputStream.nullOutputStream());
        exit(writer, traffic.time);
        try (EventCursor cursor = followed.follow(Long.MIN_VALUE, Long.MAX_VALUE)) {
            assertThat(cursor.awaitMore()).isTrue();
            assertThat(drain(cursor)).endsWith(traffic.events.get(traffic.events.size() - 1));
        }
        assertThat(List.of(read, followed)).allSatisfy(run -> {
            assertThat(run.damage()).isEmpty();
            assertThat(run.rotatedWhileRead()).isTrue();
        });
    }

    @Test
    @Timeout(120)
    void aFollowerCrossesRotationAndEndsWithTheRun() throws InterruptedException {
        RecordingWriter writer = writer(dir, MB);
        await(() -> reaches(writer.folder(), run -> run.state() == RunState.LIVE));
        Recording run = Recording.open(dir);
        Traffic traffic = new Traffic(writer, 400, 8);
        List<Event> seen = new ArrayList<>();
        try (EventCursor cursor = run.follow(Long.MIN_VALUE, Long.MAX_VALUE)) {
            for (int round = 0; round < 6; round++) {
                traffic.run(9000);
                writer.flush();
                while (seen.size() < traffic.events.size()) {
                    assertThat(cursor.awaitMore()).isTrue();
                    seen.addAll(drain(cursor));
                }
            }
            exit(writer, traffic.run(5000).time);
            while (cursor.awaitMore()) {
                seen.addAll(drain(cursor));
            }
        }

        assertThat(segment(run, 1)).doesNotExist();
        assertThat(seen).isEqualTo(traffic.events);
        assertThat(run.damage()).isEmpty();
    }
}
