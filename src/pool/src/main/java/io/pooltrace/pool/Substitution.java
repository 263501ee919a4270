package io.pooltrace.pool;

import io.pooltrace.capture.PoolAccess;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;

/**
 * The agent's handle on our pools, and the probes' way to read them. None of this is on {@link TracedPool} itself,
 * where a method of an application's subclass could override it by accident.
 */
public final class Substitution implements PoolAccess {
    static final PoolAccess ACCESS = new Substitution();

    /** Written by the agent, read by every thread that builds a pool or starts a worker. */
    static volatile Host host = new Host();

    private Substitution() {}

    public static void install(Host value) {
        host = value;
    }

    /** Whether this JDK's pool has every field that ours needs. If not, every instance is handed over. */
    public static boolean isPossible() {
        return PoolFields.ALL_PRESENT;
    }

    /** Whether {@code pool} runs on our machinery. False for one handed over or copied, and until the host is asked. */
    public static boolean isTakenOver(Object pool) {
        return pool instanceof TracedPool ours && TracedPool.workersOf(ours) != null;
    }

    @Override
    public int core(Object pool) {
        return ((TracedPool) pool).stockCore();
    }

    @Override
    public int max(Object pool) {
        return ((TracedPool) pool).stockMax();
    }

    @Override
    public long keepAliveNanos(Object pool) {
        return ((TracedPool) pool).stockKeepAliveNanos();
    }

    @Override
    public boolean coreTimesOut(Object pool) {
        return ((TracedPool) pool).stockCoreTimesOut();
    }

    @Override
    public int workers(Object pool) {
        return workersOf(pool).lifecycle.workers();
    }

    @Override
    public boolean isShutdown(Object pool) {
        return workersOf(pool).lifecycle.phase() != Lifecycle.RUNNING;
    }

    @Override
    public BlockingQueue<?> queue(Object pool) {
        return ((TracedPool) pool).stockQueue();
    }

    @Override
    public Object handler(Object pool) {
        return ((TracedPool) pool).stockHandler();
    }

    private static Workers workersOf(Object pool) {
        return Objects.requireNonNull(TracedPool.workersOf((TracedPool) pool));
    }
}
