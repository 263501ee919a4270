package io.pooltrace.capture.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PageSupplyTest {
    private static final int CAP = 256 << 10;

    private final PageSupply supply = new PageSupply(CAP, new ReaderSignal());
    private final TestWriter writer = new TestWriter(supply);
    private final TestReader reader = writer.reader;

    /** Writes until there is no room, and gives how many records fitted. */
    private int fill(int heldBytes) {
        int count = 0;
        while (count < CAP && writer.write(0, count, heldBytes)) {
            count++;
        }
        return count;
    }

    private List<Chunk> chunksAfter(Chunk start) {
        List<Chunk> chunks = new ArrayList<>();
        for (Chunk chunk = start.next; chunk != null; chunk = chunk.next) {
            chunks.add(chunk);
        }
        return chunks;
    }

    @Test
    void writesAreRefusedAtTheCapUntilTheReaderCatchesUp() {
        int count = fill(0);

        assertThat(supply.usedBytes()).isBetween((long) CAP - Page.bytes(PageSupply.SMALL), (long) CAP);
        assertThat(count).isBetween(CAP / 30, CAP / 20);
        assertThat(reader.drain()).isEqualTo(LongStream.range(0, count).boxed().toList());
        assertThat(writer.write(0, 7)).isTrue();
        assertThat(reader.drain()).containsExactly(7L);
    }

    @Test
    void whatRecordsKeepAliveCountsAgainstTheCap() {
        int count = fill(1000);

        // A chunk is charged as its writer leaves it, so the last two can pass the cap.
        assertThat(1000 * count).isBetween(CAP / 2, CAP + 2 * 33_000);
        assertThat(reader.drain()).hasSize(count);
        reader.close();
        supply.trim();
        assertThat(supply.usedBytes()).isZero();
    }

    @Test
    void aBusyThreadGetsLargePagesAndASlowOneSmall() {
        TestWriter slow = new TestWriter(supply);
        for (int number = 0; number < 40; number++) {
            writer.write(number, number);
            slow.write(number * 50_000L, number);
        }

        assertThat(writer.chunk.size).isEqualTo(PageSupply.LARGE);
        assertThat(slow.chunk.size).isEqualTo(PageSupply.SMALL);
    }

    @Test
    void aPageThatWasReadGoesToAnotherThreadWithoutItsObjects() {
        writer.write(0, 1);
        writer.write(0, 2);
        Page page = writer.chunk.page;
        writer.write(Chunk.LONGEST_MICROS + 1, 3);
        reader.drain();
        assertThat(page.objects).containsOnlyNulls();

        TestWriter other = new TestWriter(supply);
        other.write(0, 9);

        assertThat(other.chunk.page).isSameAs(page);
        assertThat(other.reader.drain()).containsExactly(9L);
    }

    @Test
    void onlyALargeBacklogIsHeldSoftly() {
        Chunk start = writer.chunk;
        fill(0);
        List<Chunk> chunks = chunksAfter(start);

        assertThat(chunks.get(0).softPage).isNull();
        Chunk late = chunks.get(chunks.size() - 2);
        assertThat(late.softPage.get()).isNotNull();
        assertThat(late.page).isNull();
        assertThat(late.words).isEmpty();
    }

    @Test
    void theRecordsOfACollectedPageAreCountedAsLostOnce() {
        Chunk start = writer.chunk;
        int count = fill(10);
        Chunk taken = chunksAfter(start).get(8);
        List<Long> expected = new ArrayList<>(LongStream.range(0, count).boxed().toList());
        expected.subList((int) taken.firstRecord, (int) (taken.firstRecord + taken.get()))
                .clear();
        taken.softPage.clear();

        assertThat(reader.drain()).isEqualTo(expected);
        assertThat(reader.takeGap()).isTrue();
        assertThat(reader.drain()).isEmpty();
        assertThat(reader.takeGap()).isFalse();
        assertThat(writer.lost).hasValue(count - expected.size());
        reader.close();
        supply.trim();
        assertThat(supply.usedBytes()).isZero();
    }

    @Test
    void trimKeepsFreePagesWhileTheyAreNeeded() {
        for (int number = 0; number < 1000; number++) {
            writer.write(0, number);
        }
        supply.beginReading();
        reader.drain();
        long used = supply.usedBytes();

        supply.trim();
        assertThat(supply.usedBytes()).isEqualTo(used).isGreaterThan(Page.bytes(PageSupply.LARGE));
        supply.trim();
        assertThat(supply.usedBytes()).isEqualTo(Page.bytes(PageSupply.LARGE));
    }
}
