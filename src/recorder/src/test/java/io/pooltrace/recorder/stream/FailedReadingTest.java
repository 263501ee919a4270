package io.pooltrace.recorder.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Event;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

/** A full heap can end a reading at any point, and the next one goes on from there. */
class FailedReadingTest extends StreamTest {
    private static final int RUN = 3;
    private static final int REJECTED = 3;

    /** Besides those of the tasks: three steps of the pool's life, and its worker's exit. */
    private static final int EVENTS = 3 * RUN + REJECTED + 4;

    @RepeatedTest(EVENTS)
    void whicheverEventFailsIsCountedAsLost(RepetitionInfo failing) throws InterruptedException {
        open(1 << 20, 1, 1, new ArrayBlockingQueue<>(RUN - 1), new ThreadPoolExecutor.DiscardPolicy());
        pool.execute(blocked);
        entered.acquire();
        for (int i = 1; i < RUN + REJECTED; i++) {
            pool.execute(NOTHING);
        }
        gate.release();
        pool.shutdown();
        assertThat(pool.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        AtomicInteger calls = new AtomicInteger();
        output.beforeEvent = () -> {
            if (calls.incrementAndGet() == failing.getCurrentRepetition()) {
                throw new OutOfMemoryError();
            }
        };

        assertThatThrownBy(() -> read()).isInstanceOf(OutOfMemoryError.class);
        Counts totals = finish();

        assertThat(totals.get(Counter.COMPLETED)).isEqualTo(RUN);
        assertThat(totals.get(Counter.REJECTED)).isEqualTo(REJECTED);
        long accountedFor = output.events.stream()
                .mapToLong(event -> event instanceof Event.EventsLost lost ? lost.count() : 1)
                .sum();
        // A record that ends one task and starts the next is lost whole, even if its first half got through.
        assertThat(accountedFor).isBetween((long) EVENTS, EVENTS + 1L);
    }
}
