package io.pooltrace.boot;

import io.pooltrace.capture.PoolAccess;
import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.base.JdkAccess;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Reads one pool that is traced in place, and holds what the advice would keep in fields if it could add any. The JDK's
 * class and Tomcat's fork have the same fields; the advice is only installed once it has seen them.
 */
final class StockPool implements PoolAccess {
    static final String TOMCAT = "org.apache.tomcat.util.threads.ThreadPoolExecutor";

    /** The control word has the run state in its top three bits, negative while running, and the workers below. */
    private static final int WORKER_BITS = (1 << 29) - 1;

    private static final int STOPPING = 1 << 29;

    private final long control;
    private final long core;
    private final long max;
    private final long keepAlive;
    private final long coreTimesOut;
    private final long queue;
    private final long handler;
    private final long factory;

    // Both are guarded by this.
    private long settingsDigest;
    private int leftAtLastExit = Integer.MAX_VALUE;

    StockPool(Object pool) {
        Class<?> type = stockClass(pool);
        JdkAccess jdk = JdkAccess.get();
        control = jdk.offset(type, "ctl");
        core = jdk.offset(type, "corePoolSize");
        max = jdk.offset(type, "maximumPoolSize");
        keepAlive = jdk.offset(type, "keepAliveTime");
        coreTimesOut = jdk.offset(type, "allowCoreThreadTimeOut");
        queue = jdk.offset(type, "workQueue");
        handler = jdk.offset(type, "handler");
        factory = jdk.offset(type, "threadFactory");
        settingsChanged(pool);
    }

    static Class<?> stockClass(Object pool) {
        return Objects.requireNonNull(InPlace.stockClassOf(pool.getClass()));
    }

    static int workersIn(int controlWord) {
        return controlWord & WORKER_BITS;
    }

    static boolean isStopping(int controlWord) {
        return controlWord >= STOPPING;
    }

    /** Whether a setting differs from the last call. It keeps a digest, since a handler may refer to its pool. */
    synchronized boolean settingsChanged(Object pool) {
        long[] settings = {
            core(pool),
            max(pool),
            keepAliveNanos(pool),
            coreTimesOut(pool) ? 1 : 0,
            System.identityHashCode(handler(pool))
        };
        long before = settingsDigest;
        settingsDigest = 0;
        for (long setting : settings) {
            settingsDigest = settingsDigest * 0x9E3779B97F4A7C15L + setting;
        }
        return settingsDigest != before;
    }

    /** The workers left once the caller, which still counts, has gone. At a shutdown several ask before any has gone. */
    synchronized int leftAfterCaller(Object pool) {
        leftAtLastExit = Math.max(0, Math.min(leftAtLastExit, workers(pool)) - 1);
        return leftAtLastExit;
    }

    synchronized void workerAdded() {
        leftAtLastExit = Integer.MAX_VALUE;
    }

    Object factory(Object pool) {
        return field(pool, factory);
    }

    @Override
    public int core(Object pool) {
        return JdkAccess.get().intAt(pool, core);
    }

    @Override
    public int max(Object pool) {
        return JdkAccess.get().intAt(pool, max);
    }

    @Override
    public long keepAliveNanos(Object pool) {
        return JdkAccess.get().longAt(pool, keepAlive);
    }

    @Override
    public boolean coreTimesOut(Object pool) {
        return JdkAccess.get().booleanAt(pool, coreTimesOut);
    }

    @Override
    public int workers(Object pool) {
        return workersIn(controlWord(pool));
    }

    @Override
    public boolean isShutdown(Object pool) {
        return controlWord(pool) >= 0;
    }

    @Override
    public BlockingQueue<?> queue(Object pool) {
        return (BlockingQueue<?>) field(pool, queue);
    }

    @Override
    public Object handler(Object pool) {
        return field(pool, handler);
    }

    @Override
    public void findWorkers(Object pool, PoolProbe probe) {
        StockWorkers.find(pool, probe);
    }

    private int controlWord(Object pool) {
        return ((AtomicInteger) field(pool, control)).get();
    }

    private static Object field(Object pool, long offset) {
        return Objects.requireNonNull(JdkAccess.get().reference(pool, offset));
    }
}
