package io.pooltrace.boot.substitute;

import io.pooltrace.boot.Containers;
import io.pooltrace.boot.InPlace;
import io.pooltrace.boot.Placement;
import io.pooltrace.boot.StandIn;
import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.model.Origin;
import io.pooltrace.pool.Host;
import io.pooltrace.pool.Substitution;
import io.pooltrace.pool.TracedPool;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import jdk.internal.vm.annotation.Hidden;
import org.jspecify.annotations.Nullable;

/**
 * Chooses between our pool and the stock one, when a rewritten site runs or a rewritten subclass is instantiated. Only
 * one of the two is ever built, by the constructor that the application called, so argument checks and {@code pool-N}
 * numbers are the JDK's.
 */
public final class OurPools extends Host {
    /** The origin of the pool that this thread is building, from the choice until its probe is opened. */
    private static final ThreadLocal<@Nullable Origin> CHOSEN = new ThreadLocal<>();

    private final Containers containers = new Containers();

    private OurPools() {}

    public static void install() {
        if (!Substitution.isPossible()) {
            Placement.stopSubstituting("this JDK's pool lacks a field that ours needs");
        }
        InPlace.leaveInstancesOf(TracedPool.class);
        Substitution.install(new OurPools());
    }

    @StandIn
    @Hidden
    public static ThreadPoolExecutor newPool(
            int core, int max, long time, TimeUnit unit, BlockingQueue<Runnable> queue) {
        return choosesOurs(null)
                ? new TracedPool(core, max, time, unit, queue)
                : new ThreadPoolExecutor(core, max, time, unit, queue);
    }

    @StandIn
    @Hidden
    public static ThreadPoolExecutor newPool(
            int core, int max, long time, TimeUnit unit, BlockingQueue<Runnable> queue, ThreadFactory factory) {
        return choosesOurs(factory)
                ? new TracedPool(core, max, time, unit, queue, factory)
                : new ThreadPoolExecutor(core, max, time, unit, queue, factory);
    }

    @StandIn
    @Hidden
    public static ThreadPoolExecutor newPool(
            int core,
            int max,
            long time,
            TimeUnit unit,
            BlockingQueue<Runnable> queue,
            RejectedExecutionHandler handler) {
        return choosesOurs(null)
                ? new TracedPool(core, max, time, unit, queue, handler)
                : new ThreadPoolExecutor(core, max, time, unit, queue, handler);
    }

    @StandIn
    @Hidden
    public static ThreadPoolExecutor newPool(
            int core,
            int max,
            long time,
            TimeUnit unit,
            BlockingQueue<Runnable> queue,
            ThreadFactory factory,
            RejectedExecutionHandler handler) {
        return choosesOurs(factory)
                ? new TracedPool(core, max, time, unit, queue, factory, handler)
                : new ThreadPoolExecutor(core, max, time, unit, queue, factory, handler);
    }

    private static boolean choosesOurs(@Nullable ThreadFactory factory) {
        try {
            Origin origin = Placement.substitutes() ? Placement.ofCandidate(ThreadPoolExecutor.class, factory) : null;
            if (origin != null && origin.inPlaceReason == null) {
                CHOSEN.set(origin);
                return true;
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        return false;
    }

    @Override
    public boolean takesOver(TracedPool pool) {
        if (pool.getClass() == TracedPool.class) {
            return true;
        }
        Origin origin = Placement.ofCandidate(pool.getClass(), InPlace.factoryOf(pool));
        if (origin == null || origin.inPlaceReason != null) {
            InPlace.handedOver(pool, origin);
            return false;
        }
        CHOSEN.set(origin);
        return true;
    }

    @Override
    public @Nullable Origin originOf(TracedPool pool) {
        Origin origin = CHOSEN.get();
        CHOSEN.remove();
        return origin;
    }

    @Override
    @Hidden
    public void startWorker(ThreadPoolExecutor pool, Thread thread) {
        containers.start(pool, thread);
    }

    @Override
    public void release(ThreadPoolExecutor pool) {
        try {
            containers.close(pool);
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
    }
}
