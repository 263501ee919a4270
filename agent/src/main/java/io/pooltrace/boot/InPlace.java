package io.pooltrace.boot;

import io.pooltrace.capture.Capture;
import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.Pools;
import io.pooltrace.capture.model.Origin;
import io.pooltrace.pool.Substitution;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** The pools that run on the stock machinery, and the hooks for their life: construction, settings and end. */
public final class InPlace {
    /** Pools that we met and chose not to trace, so that they are not taken for new ones at their next use. */
    private static final WeakIdentityMap<Boolean> LEFT_ALONE = new WeakIdentityMap<>();

    /** The same for pools that were found and not built, which the next attach decides about afresh. */
    private static volatile WeakIdentityMap<Boolean> passedOver = new WeakIdentityMap<>();

    /** What is known of the pools that a detach left without a probe. */
    private static final WeakIdentityMap<Origin> SET_ASIDE = new WeakIdentityMap<>();

    private static final Origin UNSEEN = new Origin(null, null, "built before tracing began");

    /** Whether pools may be older than the advice. Written by the agent. */
    private static volatile boolean findsPools;

    /** Our own pool's class, once it is defined. Its constructor decides about its instances. */
    private static volatile @Nullable Class<?> ourPool;

    private InPlace() {}

    /** From now on, a pool that we did not see being built is traced from its next use. */
    public static void findPoolsAtNextUse() {
        findsPools = true;
    }

    public static void leaveInstancesOf(Class<?> type) {
        ourPool = type;
    }

    /** The probe that the advice reports to. Null if the pool is untraced, or is ours and reports for itself. */
    public static @Nullable PoolProbe probe(Object pool) {
        PoolProbe probe = Pools.find(pool);
        if (probe != null) {
            return probe.access instanceof StockPool ? probe : null;
        }
        return findsPools ? found(pool) : null;
    }

    private static @Nullable PoolProbe found(Object pool) {
        if (Capture.session() == null
                || (isOurs(pool) && Substitution.isTakenOver(pool))
                || LEFT_ALONE.get(pool) != null
                || passedOver.get(pool) != null) {
            return null;
        }
        StockPool stock = new StockPool(pool);
        if (!Placement.tracesFound(pool.getClass(), stock.factory(pool))) {
            passedOver.put(pool, true);
            return null;
        }
        Origin origin = SET_ASIDE.get(pool);
        return open(pool, stock, origin == null ? UNSEEN : origin, false);
    }

    /** Drops the probes that are losing their advice. They would miss their workers' exits, and hold the threads. */
    public static void forgetAll() {
        for (PoolProbe probe : Pools.all()) {
            Object pool = probe.get();
            if (pool != null && probe.access instanceof StockPool) {
                SET_ASIDE.put(pool, probe.origin);
                Pools.remove(probe);
            }
        }
        passedOver = new WeakIdentityMap<>();
    }

    /** The JDK's pool class or Tomcat's fork, whichever {@code type} is or extends; null if neither. */
    public static @Nullable Class<?> stockClassOf(Class<?> type) {
        if (ThreadPoolExecutor.class.isAssignableFrom(type)) {
            return ThreadPoolExecutor.class;
        }
        Class<?> level = type;
        while (level != null && !level.getName().equals(StockPool.TOMCAT)) {
            level = level.getSuperclass();
        }
        return level;
    }

    @Hook
    public static void constructed(Object pool) {
        if (!isOurs(pool)) {
            StockPool stock = new StockPool(pool);
            open(pool, stock, Placement.ofStockPool(pool.getClass(), kindReason(pool), stock.factory(pool)), true);
        }
    }

    /** Traces an instance of our pool that was handed over to the stock implementation, if it has an origin. */
    public static void handedOver(Object pool, @Nullable Origin origin) {
        open(pool, new StockPool(pool), origin, true);
    }

    /** The thread factory, read past any override of its getter. */
    public static Object factoryOf(Object pool) {
        return new StockPool(pool).factory(pool);
    }

    private static @Nullable PoolProbe open(Object pool, StockPool stock, @Nullable Origin origin, boolean fresh) {
        if (origin == null) {
            // A pool built between two runs was not turned down, and the next run may find it.
            if (Capture.session() != null) {
                LEFT_ALONE.put(pool, true);
            }
            return null;
        }
        return PoolProbe.open(pool, stock, origin, isScheduled(pool), fresh);
    }

    private static @Nullable String kindReason(Object pool) {
        if (pool instanceof ThreadPoolExecutor) {
            return isScheduled(pool) ? "scheduled pool" : null;
        }
        return "Tomcat's own pool class";
    }

    /** The first test spares a plain pool the loading, and the advising, of the scheduled class. */
    private static boolean isScheduled(Object pool) {
        return pool.getClass() != ThreadPoolExecutor.class && pool instanceof ScheduledThreadPoolExecutor;
    }

    private static boolean isOurs(Object pool) {
        Class<?> type = ourPool;
        return type != null && type.isInstance(pool);
    }

    @Hook
    public static void settingWritten(Object pool) {
        PoolProbe probe = probe(pool);
        if (probe != null && ((StockPool) probe.access).settingsChanged(pool)) {
            probe.reconfigured();
        }
    }

    @Hook
    public static void runStateAdvanced(Object pool, int state) {
        PoolProbe probe = probe(pool);
        if (probe != null) {
            probe.shutDown(StockPool.isStopping(state));
        }
    }

    @Hook
    public static void terminating(Object pool) {
        PoolProbe probe = probe(pool);
        if (probe != null) {
            probe.terminated();
        }
    }
}
