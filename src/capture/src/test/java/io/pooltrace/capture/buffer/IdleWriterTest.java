package io.pooltrace.capture.buffer;

import static io.pooltrace.capture.buffer.BufferReader.IDLE_MICROS;
import static io.pooltrace.capture.buffer.BufferReader.READINGS_OF_GRACE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class IdleWriterTest {
    private final PageSupply supply = new PageSupply(1 << 20, new ReaderSignal());
    private final TestWriter writer = new TestWriter(supply);
    private final TestReader reader = writer.reader;

    @Test
    void itGivesItsPageUpAndCanWriteAgain() {
        writer.write(0, 1, 100);
        reader.drain();

        reader.reclaim(0);
        assertThat(supply.isInUse()).isFalse();
        assertThat(supply.usedBytes()).isZero();

        assertThat(writer.write(1, 2)).isTrue();
        assertThat(reader.drain()).containsExactly(2L);
        assertThat(reader.takeGap()).isFalse();
        assertThat(supply.usedBytes()).isEqualTo(Page.bytes(writer.chunk.size));
    }

    @Test
    void unreadRecordsKeepThePage() {
        writer.write(0, 1);

        reader.reclaim(0);
        reader.reclaim(10 * IDLE_MICROS);

        assertThat(reader.drain()).containsExactly(1L);
    }

    @Test
    void aWriteInProgressOutlastsAPauseOfTheJvm() {
        beginWriteThenRead(READINGS_OF_GRACE, 100 * IDLE_MICROS);

        assertThat(reader.drain()).containsExactly(2L);
    }

    /** A flood from other threads wakes the reader far more often than a descheduled writer gets a turn. */
    @Test
    void aWriteInProgressOutlastsManyQuickReadings() {
        beginWriteThenRead(100, 1000);

        assertThat(reader.drain()).containsExactly(2L);
    }

    private void beginWriteThenRead(int readings, long apartMicros) {
        writer.write(0, 1);
        reader.drain();
        writer.reserve(IDLE_MICROS);
        for (int reading = 0; reading < readings; reading++) {
            reader.reclaimIfIdle(IDLE_MICROS + reading * apartMicros);
        }
        writer.putNumber(2, 0);
        writer.publish();
    }

    @Test
    void aWriteThatStallsPastTheGraceLeavesAGap() {
        writer.write(0, 1);
        reader.drain();
        writer.reserve(0);
        writer.putNumber(2, 0);
        reader.reclaim(0);
        writer.publish();

        writer.write(0, 3);

        assertThat(reader.drain()).containsExactly(3L);
        assertThat(reader.takeGap()).isTrue();
    }

    @Test
    void twentyThousandMostlyIdleWritersShareASupplyWithRoomForFew() {
        List<TestWriter> writers = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            writers.add(new TestWriter(supply));
        }
        long written = 0;
        long read = 0;
        // Each writes twice, a hundred of them between two readings.
        for (long micros = 0; written < 2L * writers.size(); micros += IDLE_MICROS / 5) {
            for (int i = 0; i < 100; i++, written++) {
                assertThat(writers.get((int) written % writers.size()).write(micros, written))
                        .isTrue();
            }
            for (TestWriter each : writers) {
                read += each.reader.next(micros) ? 1 : 0;
                each.reader.reclaimIfIdle(micros);
            }
        }

        assertThat(read).isEqualTo(written);
    }
}
