package io.pooltrace.capture.buffer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class ReaderSignalTest {
    private static final int CAP = 1 << 20;

    private final ReaderSignal signal = new ReaderSignal();
    private final PageSupply supply = new PageSupply(CAP, signal);
    private final TestWriter writer = new TestWriter(supply);
    private final RareEventQueue<TestEvent> queue = new RareEventQueue<>(80 * TestEvent.BYTES, signal);

    private void assertWakesReader(Runnable action) throws Exception {
        CompletableFuture<Void> woken = new CompletableFuture<>();
        Thread reader = new Thread(() -> {
            LockSupport.park();
            woken.complete(null);
        });
        reader.setDaemon(true);
        reader.start();
        signal.readBy(reader);
        action.run();
        woken.get(30, TimeUnit.SECONDS);
    }

    @Test
    void theFirstRecordWakesASleepingReader() throws Exception {
        assertThat(signal.isQuiet()).isTrue();
        assertWakesReader(() -> writer.write(0, 1));
        assertThat(signal.isQuiet()).isFalse();
    }

    @Test
    void aRareEventWakesAReaderThatAskedForIt() throws Exception {
        writer.write(0, 1);
        signal.requestWake();
        assertWakesReader(() -> queue.offer(new TestEvent(1)));
        assertThat(signal.isQuiet()).isFalse();
    }

    @Test
    void eachBurstOfRecordsWakesTheReaderLongBeforeTheCap() throws Exception {
        writer.write(0, 0);
        for (int burst = 0; burst < 2; burst++) {
            assertWakesReader(() -> {
                for (int number = 0; number < CAP / 8 / 20; number++) {
                    writer.write(0, number);
                }
            });
            writer.reader.drain();
            supply.endReading();
        }
    }

    @Test
    void aBurstOfRareEventsWakesTheReader() throws Exception {
        queue.offer(new TestEvent(0));
        assertWakesReader(() -> {
            for (int number = 1; number <= 10; number++) {
                queue.offer(new TestEvent(number));
            }
        });
    }
}
