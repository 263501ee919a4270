package io.pooltrace.boot;

import io.pooltrace.capture.adapter.Adapters;
import io.pooltrace.capture.adapter.ThreadPoolAdapter;
import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.capture.model.Origin;
import io.pooltrace.capture.probe.PoolProbe;
import io.pooltrace.capture.probe.Session;
import io.pooltrace.pool.Substitution;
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

    /**
     * The probe that the advice reports to, or null if the pool is untraced. The advice meets one of our own pools only in
     * a setter, whose report is then a repeat, and where a library calls the JDK's private methods.
     */
    public static @Nullable PoolProbe probe(Object pool) {
        PoolProbe probe = PoolProbe.of(pool);
        return probe != null || !findsPools ? probe : found(pool);
    }

    @NotInlined
    private static @Nullable PoolProbe found(Object pool) {
        if (Session.current() == null
                || isSubstituted(pool)
                || LEFT_ALONE.get(pool) != null
                || passedOver.get(pool) != null) {
            return null;
        }
        if (!Placement.tracesFound(pool.getClass(), factoryOf(pool))) {
            passedOver.put(pool, true);
            return null;
        }
        Origin origin = SET_ASIDE.get(pool);
        return open(pool, origin == null ? UNSEEN : origin, false);
    }

    /** Drops the probes that are losing their advice. They would miss their workers' exits, and hold the threads. */
    public static void forgetAll() {
        for (PoolProbe probe : PoolProbe.all()) {
            Object pool = probe.get();
            if (pool != null && !isSubstituted(pool)) {
                SET_ASIDE.put(pool, probe.origin);
                probe.clear();
            }
        }
        passedOver = new WeakIdentityMap<>();
    }

    @Hook
    public static void constructed(Object pool) {
        if (!isOurs(pool)) {
            open(
                    pool,
                    Placement.ofStockPool(pool.getClass(), Adapters.of(pool).inPlaceReason(), factoryOf(pool)),
                    true);
        }
    }

    /** Traces an instance of our pool that was handed over to the stock implementation, if it has an origin. */
    public static void handedOver(Object pool, @Nullable Origin origin) {
        open(pool, origin, true);
    }

    /** The thread factory, read past any override of its getter. */
    public static Object factoryOf(Object pool) {
        return Adapters.of(pool).factory(pool);
    }

    private static @Nullable PoolProbe open(Object pool, @Nullable Origin origin, boolean fresh) {
        if (origin == null) {
            // A pool built between two runs was not turned down, and the next run may find it.
            if (Session.current() != null) {
                LEFT_ALONE.put(pool, true);
            }
            return null;
        }
        return PoolProbe.open(pool, Adapters.of(pool), origin, fresh);
    }

    private static boolean isSubstituted(Object pool) {
        return isOurs(pool) && Substitution.isTakenOver(pool);
    }

    private static boolean isOurs(Object pool) {
        Class<?> type = ourPool;
        return type != null && type.isInstance(pool);
    }

    @Hook
    public static void settingWritten(Object pool) {
        PoolProbe probe = probe(pool);
        if (probe != null) {
            probe.reconfigured();
        }
    }

    @Hook
    public static void runStateAdvanced(Object pool, int state) {
        PoolProbe probe = probe(pool);
        if (probe != null) {
            probe.shutDown(ThreadPoolAdapter.isStopping(state));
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
