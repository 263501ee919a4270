package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.Samples.KIND;
import static io.pooltrace.recording.store.Samples.MB;
import static io.pooltrace.recording.store.Samples.POOL;
import static io.pooltrace.recording.store.Samples.SECOND;
import static io.pooltrace.recording.store.Samples.START;
import static io.pooltrace.recording.store.Samples.events;
import static io.pooltrace.recording.store.Samples.everyEvent;
import static io.pooltrace.recording.store.Samples.info;
import static io.pooltrace.recording.store.Samples.pool;
import static io.pooltrace.recording.store.Samples.status;
import static io.pooltrace.recording.store.Samples.window;
import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.model.ExecutorKind;
import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.Removal;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Evidence;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Summary.Milestone;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a later version may add to the format is stepped over, and everything else still reads right. */
class LaterVersionTest {
    private static final int NEW_TAG = 999;
    private static final int NEW_BLOCK_KIND = 77;
    private static final int NEW_CODE = 500;

    @TempDir
    Path dir;

    /** Gives every record and group more fields, and puts an unknown record, at another time, before every record. */
    private static final class LaterWriter extends FieldWriter {
        private int count;

        @Override
        void endRecord(int tag, long recordTime, int start) {
            amount(Long.MAX_VALUE);
            if (tag != Tags.TEXT) {
                text("first used in a new field " + count++);
            }
            int unknown = position();
            amount(count);
            super.endRecord(NEW_TAG, recordTime + 12_345, unknown);
            super.endRecord(tag, recordTime, start);
        }

        @Override
        void endGroup(int start) {
            text("orders-" + count++);
            super.endGroup(start);
        }
    }

    private Recording open(int role, byte[] restartBlock) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.write(new Header(role, info(START), MB, 1, Span.ALL, RunState.EXITED).encode());
        BitWriter unknown = new BitWriter();
        unknown.amount(42);
        file.write(unknown.seal(NEW_BLOCK_KIND));
        file.write(restartBlock);
        file.write(unknown.seal(NEW_BLOCK_KIND));
        file.write(new Trailer(START + SECOND, RunState.EXITED, false, 1).encode());
        return Recording.open(Files.write(dir.resolve("part"), file.toByteArray()));
    }

    @Test
    void unknownRecordsFieldsAndBlocksAmongSummaries() throws IOException {
        List<Summary> summaries = new ArrayList<>();
        everyEvent(START).forEach(event -> summaries.add(new Milestone(event)));
        summaries.add(window(START + 20, 1, Durations.of(1, 2), Durations.of(3)));
        summaries.add(EvidenceCodecTest.sample(START + 21, pool(2), true));
        summaries.add(new Evidence.AfterMain(
                START, START + 22, List.of(new Evidence.LingeringPool(POOL, 2, 1, true)), List.of("x")));
        summaries.add(status(START + 23, POOL, 99));
        FieldWriter out = new LaterWriter();
        SummaryCodec codec = new SummaryCodec();
        out.restartAt(START);
        codec.write(out, status(START, POOL, 7));
        summaries.forEach(summary -> codec.write(out, summary));

        Recording run = open(Header.SUMMARIES, out.sealBlock(BlockLayout.RESTART));

        assertThat(run.summaries()).isEqualTo(summaries);
        assertThat(run.damage()).isEmpty();
    }

    @Test
    void unknownRecordsAndCodesAmongTheEventsOfTasks() throws IOException {
        TaskWriter tasks = new TaskWriter();
        FieldWriter out = tasks.fields;
        Source source = new Source(POOL, "main");
        TaskKind other = new TaskKind("Other", null);
        out.restartAt(START);
        tasks.enqueued(START, source, 1, 0, KIND, null, 1);
        out.kind(other);
        out.text("an extra field of the next event");
        out.endRecord(NEW_TAG, START + 1);
        tasks.enqueued(START + 2, source, 2, 0, other, null, 2);
        out.number(NEW_CODE);
        out.endRecord(Tags.EVENT, START + 3);
        tasks.started(START + 4, source, 1, KIND, null, 4);

        Recording run = open(Header.SEGMENT, tasks.seal(BlockLayout.RESTART));

        assertThat(events(run))
                .containsExactly(
                        new Event.TaskEnqueued(START, POOL, "main", new Task(1, 0, KIND, null), 1),
                        new Event.TaskEnqueued(START + 2, POOL, "main", new Task(2, 0, other, null), 2),
                        new Event.TaskStarted(START + 4, POOL, "main", new Task(1, 0, KIND, null), 4));
        assertThat(run.damage()).isEmpty();
    }

    @Test
    void aRecordWithAnUnknownCodeIsLeftOutUnlessThereIsACatchAll() throws IOException {
        FieldWriter out = new FieldWriter();
        out.restartAt(START);
        out.number(NEW_CODE);
        out.endRecord(Tags.RUN_END, START);

        assertThat(open(Header.SUMMARIES, out.sealBlock(BlockLayout.RESTART)).summaries())
                .isEmpty();
        assertThat(Codes.FATES.constantOf(NEW_CODE)).isEqualTo(Fate.HANDED_OVER);
        assertThat(Codes.REMOVALS.constantOf(NEW_CODE)).isEqualTo(Removal.REMOVED);
    }

    @Test
    void unknownSettingsAndCountersAreIgnoredAndAnUnknownExecutorIsKept() throws IOException {
        PoolInfo loop = new PoolInfo(
                1, 1, "nio", null, "why", "P", "Q", 0, new ExecutorKind("event-loop", "netty", 1 << 20 | 1), null);
        FieldWriter out = new FieldWriter();
        out.pool(loop);
        out.settings(List.of("parallelism", "8", "max", "4"));
        out.number(1);
        out.signedAmount(5);
        out.number(NEW_CODE);
        out.signedAmount(6);
        out.number(0);
        out.endRecord(NEW_TAG, START);
        out.block.low(0, Long.SIZE);
        byte[] block = out.sealBlock(BlockLayout.DATA);
        FieldReader in = new FieldReader();
        in.load(block, BlockLayout.HEAD_BYTES, block.length - BlockLayout.HEAD_BYTES - BitReader.SLACK_BYTES);

        assertThat(in.findRecord(NEW_TAG)).isTrue();
        assertThat(in.pool()).isEqualTo(loop);
        assertThat(in.settings()).isEqualTo(new Settings(Event.UNKNOWN, 4, Event.UNKNOWN, false, "unknown"));
        assertThat(SummaryCodec.readCounts(in)).isEqualTo(new Counts(new long[] {5}));
    }
}
