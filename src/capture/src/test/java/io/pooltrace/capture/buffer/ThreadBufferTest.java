package io.pooltrace.capture.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ThreadBufferTest {
    private final TestWriter writer = new TestWriter(new PageSupply(1 << 20, new ReaderSignal()));
    private final TestReader reader = writer.reader;

    @Test
    void recordsKeepTheirOrderOverManyPages() {
        List<Long> read = new ArrayList<>();
        for (int number = 0; number < 20_000; number++) {
            assertThat(writer.write(number, number)).isTrue();
            if (number % 1777 == 0) {
                read.addAll(reader.drain());
            }
        }
        read.addAll(reader.drain());

        assertThat(read).isEqualTo(LongStream.range(0, 20_000).boxed().toList());
        assertThat(writer.chunksBegun).isGreaterThan(20_000 / PageSupply.LARGE);
        assertThat(reader.takeGap()).isFalse();
    }

    @Test
    void aWriteIsSeenWholeAndOnlyOncePublished() {
        for (int write = 0; write < 200; write++) {
            writer.reserve(0);
            for (int number = 0; number < ThreadBuffer.RECORDS_A_WRITE; number++) {
                writer.putNumber(number, 0);
            }
            assertThat(reader.drain()).isEmpty();
            writer.publish();
            assertThat(reader.drain()).containsExactly(0L, 1L, 2L, 3L, 4L);
        }
    }

    @Test
    void timesAndValuesAreExactAtTheEdgesOfTheirBits() {
        long start = 1L << 45;
        for (long after : new long[] {0, Chunk.LONGEST_MICROS, Chunk.LONGEST_MICROS + 1, 1L << 40}) {
            writer.write(start + after, ThreadBuffer.LARGEST_VALUE);

            assertThat(reader.next(Long.MAX_VALUE)).isTrue();
            assertThat(reader.micros()).isEqualTo(start + after);
            assertThat(reader.value()).isEqualTo(ThreadBuffer.LARGEST_VALUE);
            assertThat(reader.tag()).isEqualTo(TestWriter.TAG);
        }
    }

    @Test
    void aRecordDatedEarlierTakesTheTimeBeforeIt() {
        writer.write(500, 1);
        writer.write(400, 2);

        assertThat(reader.next(500) && reader.next(500)).isTrue();
        assertThat(reader.value()).isEqualTo(2);
        assertThat(reader.micros()).isEqualTo(500);
    }

    @Test
    void aLaterRecordWaits() {
        writer.write(500, 1);

        assertThat(reader.next(499)).isFalse();
        assertThat(reader.drain()).containsExactly(1L);
    }

    @Test
    void theReaderCanLookAhead() {
        for (int number = 0; number < 100; number++) {
            writer.write(10 * number, number);
        }
        reader.next(0);

        assertThat(reader.unreadRecords()).isEqualTo(99);
        assertThat(reader.microsAhead(3)).isEqualTo(40);
        assertThat(reader.microsAhead(60)).isBetween(40L, 610L);
        assertThat(reader.microsAhead(99)).isEqualTo(Long.MAX_VALUE);
        reader.drain();
        assertThat(reader.unreadRecords()).isZero();
    }

    @Test
    void amendingChangesOnlyTheMaskedBitsOfOneRecord() {
        writer.write(7, 0b1011);
        long record = writer.lastRecord();
        writer.write(8, 5);

        writer.amend(record, 0b0110, 0b0100);

        assertThat(reader.next(7)).isTrue();
        assertThat(reader.value()).isEqualTo(0b1101);
        assertThat(reader.micros()).isEqualTo(7);
        assertThat(reader.drain()).containsExactly(5L);
    }

    @Test
    void amendingARecordOfAnEarlierPageChangesNothing() {
        writer.write(0, 1);
        long record = writer.lastRecord();
        writer.write(Chunk.LONGEST_MICROS + 1, 2);

        writer.amend(record, 0xff, 0xff);

        assertThat(reader.drain()).containsExactly(1L, 2L);
    }
}
