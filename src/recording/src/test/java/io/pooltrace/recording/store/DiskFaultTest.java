package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.Samples.KIND;
import static io.pooltrace.recording.store.Samples.MB;
import static io.pooltrace.recording.store.Samples.POOL;
import static io.pooltrace.recording.store.Samples.START;
import static io.pooltrace.recording.store.Samples.await;
import static io.pooltrace.recording.store.Samples.close;
import static io.pooltrace.recording.store.Samples.drain;
import static io.pooltrace.recording.store.Samples.events;
import static io.pooltrace.recording.store.Samples.exit;
import static io.pooltrace.recording.store.Samples.info;
import static io.pooltrace.recording.store.Samples.only;
import static io.pooltrace.recording.store.Samples.reaches;
import static io.pooltrace.recording.store.Samples.status;
import static io.pooltrace.recording.store.Samples.window;
import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Summary.RunEnd;
import io.pooltrace.recording.Summary.Window;
import io.pooltrace.recording.Windows;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class DiskFaultTest {
    @TempDir
    Path dir;

    private final List<String> problems = new CopyOnWriteArrayList<>();
    private final Source source = new Source(POOL, "main");
    private long tasks;

    /** A disk that can be full, in which case it takes half of a write, or stand still. */
    private final class FaultyFolder extends RunFolder {
        volatile boolean full;
        volatile boolean heapFull;
        volatile CountDownLatch stall = new CountDownLatch(0);

        FaultyFolder() {
            super(dir, info(START));
        }

        @Override
        void write(RandomAccessFile file, byte[] bytes, int length) throws IOException {
            try {
                stall.await();
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
            if (heapFull) {
                throw new OutOfMemoryError("Java heap space");
            }
            boolean fails = full;
            super.write(file, bytes, fails ? length / 2 : length);
            if (fails) {
                throw new IOException("No space left on device");
            }
        }
    }

    private RecordingWriter open(RunFolder folder) {
        return new RecordingWriter(folder, info(START), 256 * MB, MB, () -> true, problems::add);
    }

    private void submit(RecordingWriter writer, int count) {
        for (int i = 0; i < count; i++) {
            tasks++;
            writer.enqueued(
                    START + tasks,
                    source,
                    tasks,
                    0,
                    KIND,
                    Long.toHexString(tasks * 0x9E3779B97F4A7C15L).repeat(8),
                    1);
        }
        writer.summary(status(START + tasks, POOL, tasks));
        writer.summary(window(START + tasks, 1, Durations.EMPTY, Durations.of(new long[count])));
        writer.flush();
    }

    private void awaitWritten(RecordingWriter writer) throws InterruptedException {
        await(() -> reaches(
                writer.folder(),
                run -> run.summaries().contains(status(START + tasks, POOL, tasks))
                        && !drain(run.events(START + tasks, Long.MAX_VALUE)).isEmpty()));
    }

    /** Overfills the queue, passing losses back as the recorder does. */
    private void flood(RecordingWriter writer) {
        for (int round = 0; round < 50; round++) {
            submit(writer, 1000);
            long lost = writer.takeLost();
            if (lost > 0) {
                writer.event(new Event.EventsLost(START + tasks, lost));
            }
        }
    }

    /** Returns how many events were lost. */
    private long assertAllAccountedFor(RecordingWriter writer) {
        Recording run = exit(writer, START + tasks);
        List<Event> events = events(run);
        long lost = only(Event.EventsLost.class, events).stream()
                .mapToLong(Event.EventsLost::count)
                .sum();
        assertThat(only(Event.TaskEnqueued.class, events).size() + lost).isEqualTo(tasks);
        assertThat(run.summaries()).contains(status(START + tasks, POOL, tasks));
        assertThat(Windows.merge(only(Window.class, run.summaries())).runs().count())
                .isEqualTo(tasks);
        assertThat(run.state()).isEqualTo(RunState.EXITED);
        assertThat(run.damage()).isEmpty();
        return lost;
    }

    @Test
    void aStalledDiskDropsAndCounts() {
        FaultyFolder folder = new FaultyFolder();
        folder.stall = new CountDownLatch(1);
        RecordingWriter writer = open(folder);
        flood(writer);
        for (int i = 0; i < 10_000; i++) {
            submit(writer, 1);
        }
        folder.stall.countDown();

        assertThat(assertAllAccountedFor(writer)).isPositive();
        assertThat(problems).singleElement().asString().contains("is not keeping up");
    }

    @Test
    void closingGivesUpAtItsDeadline() throws InterruptedException {
        FaultyFolder folder = new FaultyFolder();
        folder.stall = new CountDownLatch(1);
        RecordingWriter writer = open(folder);
        writer.summary(new RunEnd(START, Summary.Ending.EXITED));
        writer.close(System.nanoTime() + 1_000_000);

        assertThat(problems).singleElement().asString().contains("is not keeping up");
        folder.stall.countDown();
        await(() -> reaches(writer.folder(), run -> run.state() == RunState.EXITED));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void recordingResumesWhenAFullDiskIsFreed(boolean longOutage) throws InterruptedException {
        FaultyFolder folder = new FaultyFolder();
        RecordingWriter writer = open(folder);
        submit(writer, 100);
        awaitWritten(writer);
        folder.full = true;
        submit(writer, 100);
        await(() -> !problems.isEmpty());
        if (longOutage) {
            flood(writer);
        }
        folder.full = false;
        submit(writer, 100);

        assertThat(assertAllAccountedFor(writer) > 0).isEqualTo(longOutage);
        assertThat(problems).singleElement().asString().contains("No space left on device");
    }

    @Test
    void aFullHeapIsNotBlamedOnTheDiskAndHidesNoFaultOfIt() throws InterruptedException {
        FaultyFolder folder = new FaultyFolder();
        folder.heapFull = true;
        RecordingWriter writer = open(folder);
        submit(writer, 100);
        await(() -> Faults.latest instanceof OutOfMemoryError);
        folder.full = true;
        folder.heapFull = false;
        submit(writer, 100);
        await(() -> !problems.isEmpty());
        folder.full = false;
        Faults.latest = null;

        assertThat(assertAllAccountedFor(writer)).isZero();
        assertThat(problems).singleElement().asString().contains("No space left on device");
    }

    @Test
    void aDirThatIsAFileIsToldOnceAndLeftAlone() throws IOException {
        Path file = Files.writeString(dir.resolve("taken"), "mine");
        RecordingWriter writer = open(new RunFolder(file, info(START)));
        flood(writer);
        close(writer);

        assertThat(problems)
                .filteredOn(line -> line.startsWith("cannot write"))
                .singleElement()
                .asString()
                .contains(file + " is a file");
        assertThat(file).hasContent("mine");
    }

    @Test
    void aDeletedFolderComesBackWithItsTotals() throws InterruptedException, IOException {
        RecordingWriter writer = open(new RunFolder(dir.resolve("runs"), info(START)));
        submit(writer, 100);
        awaitWritten(writer);
        Path gone = Files.move(writer.folder(), dir.resolve("gone"));
        Runs.entries(gone.toFile()).forEach(File::delete);
        submit(writer, 100);

        awaitWritten(writer);
        assertThat(Recording.open(writer.folder()).state()).isEqualTo(RunState.LIVE);
        assertThat(assertAllAccountedFor(writer)).isZero();
        assertThat(problems).singleElement().asString().contains("was deleted");
    }

    @Test
    void interruptsChangeNothing() throws InterruptedException {
        RecordingWriter writer = open(new RunFolder(dir, info(START)));
        for (int round = 0; round < 20; round++) {
            Thread.getAllStackTraces().keySet().stream()
                    .filter(DiskThread.class::isInstance)
                    .forEach(Thread::interrupt);
            submit(writer, 100);
        }
        awaitWritten(writer);
        Thread.currentThread().interrupt();

        assertThat(assertAllAccountedFor(writer)).isZero();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(problems).isEmpty();
    }
}
