package io.pooltrace.pool;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.base.TestJdkAccess;
import io.pooltrace.capture.probe.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Each test has a capture session of its own, in which no probe may fault. */
abstract class PoolTest {
    static final Runnable NOTHING = () -> {};
    static final Kind.Hooks NO_HOOKS = new Kind.Hooks() {};
    private static final long PATIENCE_SECONDS = 30;

    final Session session = new Session(true);
    final Reported reported = new Reported(session);
    final Threads threads = new Threads();
    private final List<ThreadPoolExecutor> pools = new ArrayList<>();
    private final List<Gate> gates = new ArrayList<>();

    @BeforeAll
    static void giveAccessToTheJdk() {
        TestJdkAccess.install();
    }

    @BeforeEach
    void startCapture() {
        Faults.latest = null;
        session.start();
    }

    @AfterEach
    void endEverything() {
        gates.forEach(Gate::open);
        pools.forEach(ThreadPoolExecutor::shutdownNow);
        pools.forEach(PoolTest::awaitEnd);
        session.stop();
        Substitution.install(new Host());
        assertThat(Faults.latest).isNull();
    }

    ThreadPoolExecutor pool(Kind kind, int core, int max, BlockingQueue<Runnable> queue, Kind.Hooks hooks) {
        ThreadPoolExecutor pool = kind.build(core, max, queue, threads, hooks);
        pools.add(pool);
        return pool;
    }

    Gate submitGate(ThreadPoolExecutor pool) {
        Gate gate = new Gate();
        gates.add(gate);
        pool.execute(gate);
        return gate;
    }

    /** Returns once a worker is inside the gate. */
    Gate occupy(ThreadPoolExecutor pool) {
        Gate gate = submitGate(pool);
        gate.thread();
        return gate;
    }

    /** For what a pool does with no hook to hang a latch on, such as a worker going idle. */
    static void eventually(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
            LockSupport.parkNanos(50_000);
        }
    }

    static void awaitEnd(ThreadPoolExecutor pool) {
        try {
            assertThat(pool.awaitTermination(PATIENCE_SECONDS, TimeUnit.SECONDS))
                    .as("termination of %s", pool)
                    .isTrue();
        } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    static void finish(ThreadPoolExecutor pool) {
        pool.shutdown();
        awaitEnd(pool);
    }

    static Runnable throwing(RuntimeException thrown) {
        return () -> {
            throw thrown;
        };
    }
}
