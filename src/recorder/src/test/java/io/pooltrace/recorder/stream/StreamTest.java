package io.pooltrace.recorder.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.base.JvmClock;
import io.pooltrace.capture.base.TestJdkAccess;
import io.pooltrace.capture.model.Origin;
import io.pooltrace.capture.probe.Session;
import io.pooltrace.pool.Host;
import io.pooltrace.pool.Substitution;
import io.pooltrace.pool.TracedPool;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Event;
import java.util.Comparator;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;

/** Runs our pool in this JVM and reads what it wrote. */
abstract class StreamTest {
    static final Runnable NOTHING = () -> {};

    final CollectedOutput output = new CollectedOutput();
    final Semaphore entered = new Semaphore(0);
    final Semaphore gate = new Semaphore(0);
    final Runnable blocked = () -> {
        entered.release();
        gate.acquireUninterruptibly();
    };

    Session session = new Session(true);
    EventStream stream;
    ThreadPoolExecutor pool;

    void open(long bufferBytes, int core, int max, BlockingQueue<Runnable> queue, RejectedExecutionHandler handler) {
        session = new Session(true, bufferBytes);
        stream = new EventStream(session, output, new KnownPools(session), System::currentTimeMillis);
        session.start();
        TestJdkAccess.install();
        Substitution.install(new Host() {
            @Override
            public Origin originOf(TracedPool built) {
                return new Origin("com.shop.Orders.start(Orders.java:41)", null, null);
            }
        });
        pool = new TracedPool(core, max, 1, TimeUnit.MINUTES, queue, handler);
    }

    void read() {
        stream.readUntil(JvmClock.micros(), Long.MAX_VALUE);
    }

    Counts finish() throws InterruptedException {
        gate.release(100);
        pool.shutdown();
        assertThat(pool.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        stream.readRest(Long.MAX_VALUE);
        stream.finish();
        assertThat(output.events).isSortedAccordingTo(Comparator.comparingLong(Event::time));
        return output.totals();
    }

    @AfterEach
    void stop() {
        session.stop();
        assertThat(Faults.latest).isNull();
    }
}
