package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.Samples.MB;
import static io.pooltrace.recording.store.Samples.SECOND;
import static io.pooltrace.recording.store.Samples.START;
import static io.pooltrace.recording.store.Samples.await;
import static io.pooltrace.recording.store.Samples.close;
import static io.pooltrace.recording.store.Samples.events;
import static io.pooltrace.recording.store.Samples.exit;
import static io.pooltrace.recording.store.Samples.only;
import static io.pooltrace.recording.store.Samples.reaches;
import static io.pooltrace.recording.store.Samples.segment;
import static io.pooltrace.recording.store.Samples.writer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pooltrace.recording.Span;
import io.pooltrace.recording.Summary.PoolStatus;
import io.pooltrace.recording.Summary.Window;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundleTest {
    @TempDir
    Path dir;

    private RecordingWriter writer;
    private Traffic traffic;

    @BeforeEach
    void record() {
        writer = writer(dir, MB);
        traffic = new Traffic(writer, 400, 4).run(8000);
    }

    @AfterEach
    void closeWriter() {
        close(writer);
    }

    private Recording bundle(Recording run, long since, long until) throws IOException {
        Path file = Files.createTempFile(dir, "run", ".bundle");
        try (OutputStream out = Files.newOutputStream(file)) {
            Bundle.write(run, since, until, out);
        }
        return Recording.open(file);
    }

    @Test
    void aWholeRunReadsTheSame() throws IOException {
        Recording run = exit(writer, traffic.time);
        Recording bundle = bundle(run, Long.MIN_VALUE, Long.MAX_VALUE);

        assertThat(events(bundle)).isEqualTo(traffic.events);
        assertThat(bundle.summaries()).isEqualTo(run.summaries());
        assertThat(List.of(bundle.info(), bundle.state(), bundle.end(), bundle.detail(), bundle.hasAllDetail()))
                .isEqualTo(List.of(run.info(), run.state(), run.end(), run.detail(), true));
        assertThat(bundle.damage()).isEmpty();
    }

    @Test
    void aSpanHoldsOnlyItsOwnEventsAndWindows() throws IOException {
        Span span = new Span(START + 5 * SECOND + 1, START + 12 * SECOND - 1);
        Recording bundle = bundle(exit(writer, traffic.time), span.from(), span.to());

        assertThat(events(bundle)).isEqualTo(traffic.between(span.from(), span.to()));
        assertThat(only(Window.class, bundle.summaries())).hasSize(7);
        assertThat(only(PoolStatus.class, bundle.summaries())).hasSize(1);
        assertThat(bundle.cut()).isEqualTo(span);
        assertThat(bundle.damage()).isEmpty();
    }

    @Test
    void aLiveRunGivesWhatItHasWritten() throws IOException, InterruptedException {
        writer.flush();
        await(() -> reaches(writer.folder(), run -> run.end() == traffic.time));
        Recording bundle = bundle(Recording.open(dir), Long.MIN_VALUE, Long.MAX_VALUE);

        assertThat(bundle.state()).isEqualTo(RunState.LIVE);
        assertThat(events(bundle)).isEqualTo(traffic.events);
        assertThat(bundle.follow(Long.MIN_VALUE, Long.MAX_VALUE).awaitMore()).isFalse();
        assertThat(bundle.damage()).isEmpty();
    }

    @Test
    void damageToTheRunTravelsWithIt() throws IOException {
        Files.writeString(segment(exit(writer, traffic.time), 2), "overwritten");

        assertThat(bundle(Recording.open(dir), Long.MIN_VALUE, Long.MAX_VALUE).damage())
                .containsExactly("detail-000002.ptr is not a pooltrace recording");
    }

    @Test
    void aFailureToWriteReachesTheCaller() throws IOException {
        Recording run = exit(writer, traffic.time);
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();

        assertThatThrownBy(() -> Bundle.write(run, Long.MIN_VALUE, Long.MAX_VALUE, closed))
                .isInstanceOf(IOException.class);
    }
}
