package io.pooltrace.pool;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.model.Origin;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A {@code ThreadPoolExecutor} with its own run state, workers and termination, which reports each decision it takes.
 *
 * <p>The superclass never starts a thread. It checks arguments, so exceptions are those of the running JDK, and it
 * holds the settings, so a library that swaps one by reflection is obeyed. The core size is the exception: raising the
 * superclass's would start stock workers on our queue.
 *
 * <p>The agent puts this class beneath the application's own subclasses. Hence it adds no method that they could
 * override, and calls an overridable one only where the JDK does. Such a subclass cannot be changed back, so the {@link
 * Host} may hand an instance over to the stock implementation, and then every method here just calls its super.
 */
public class TracedPool extends ThreadPoolExecutor {
    // Both are null in a pool that was handed over.
    final @Nullable Crew ownCrew;
    private final @Nullable Dispatcher ownDispatcher;

    public TracedPool(int core, int max, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue) {
        super(core, max, keepAlive, unit, queue);
        ownCrew = crewIfTakenOver();
        ownDispatcher = dispatcherTracedByHost();
    }

    public TracedPool(
            int core, int max, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue, ThreadFactory factory) {
        super(core, max, keepAlive, unit, queue, factory);
        ownCrew = crewIfTakenOver();
        ownDispatcher = dispatcherTracedByHost();
    }

    public TracedPool(
            int core,
            int max,
            long keepAlive,
            TimeUnit unit,
            BlockingQueue<Runnable> queue,
            RejectedExecutionHandler handler) {
        super(core, max, keepAlive, unit, queue, handler);
        ownCrew = crewIfTakenOver();
        ownDispatcher = dispatcherTracedByHost();
    }

    public TracedPool(
            int core,
            int max,
            long keepAlive,
            TimeUnit unit,
            BlockingQueue<Runnable> queue,
            ThreadFactory factory,
            RejectedExecutionHandler handler) {
        super(core, max, keepAlive, unit, queue, factory, handler);
        ownCrew = crewIfTakenOver();
        ownDispatcher = dispatcherTracedByHost();
    }

    private @Nullable Crew crewIfTakenOver() {
        try {
            return Substitution.host.takesOver(this) ? new Crew(this, super.getCorePoolSize()) : null;
        } catch (Throwable fault) {
            Faults.latest = fault;
            return null;
        }
    }

    private @Nullable Dispatcher dispatcherTracedByHost() {
        if (ownCrew == null) {
            return null;
        }
        try {
            openPoolProbe(ownCrew, Substitution.host.originOf(this));
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        return new Dispatcher(this, ownCrew);
    }

    private void openPoolProbe(Crew crew, @Nullable Origin origin) {
        if (origin != null) {
            crew.probe = PoolProbe.open(this, Substitution.ACCESS, origin, false, true);
        }
    }

    // Tasks

    @Override
    public void execute(Runnable task) {
        if (ownDispatcher == null || task == null) {
            super.execute(task);
        } else {
            ownDispatcher.submit(task);
        }
    }

    @Override
    public boolean remove(Runnable task) {
        if (ownCrew == null || ownDispatcher == null) {
            return super.remove(task);
        }
        boolean removed = ownDispatcher.remove(task);
        ownCrew.endIfDone();
        return removed;
    }

    @Override
    public void purge() {
        if (ownCrew == null || ownDispatcher == null) {
            super.purge();
            return;
        }
        ownDispatcher.removeCancelled();
        ownCrew.endIfDone();
    }

    /** If {@code afterExecute} throws after a task that did not, it is called again with that exception, as in the JDK. */
    void runBetweenHooks(Thread worker, Runnable task) {
        beforeExecute(worker, task);
        try {
            task.run();
            afterExecute(task, null);
        } catch (Throwable thrown) {
            afterExecute(task, thrown);
            throw thrown;
        }
    }

    // Shutdown

    @Override
    public void shutdown() {
        if (ownCrew == null) {
            super.shutdown();
            return;
        }
        ownCrew.shutDown(false);
        ownCrew.endIfDone();
    }

    @Override
    public List<Runnable> shutdownNow() {
        if (ownCrew == null || ownDispatcher == null) {
            return super.shutdownNow();
        }
        List<Runnable> unrun;
        // Held across both steps, so that the pool cannot end with tasks still in its queue.
        ownCrew.lock.lock();
        try {
            ownCrew.shutDown(true);
            unrun = ownDispatcher.removeAll();
        } finally {
            ownCrew.lock.unlock();
        }
        ownCrew.endIfDone();
        return unrun;
    }

    @Override
    public boolean isShutdown() {
        return ownCrew == null ? super.isShutdown() : ownCrew.lifecycle.phase() != Lifecycle.RUNNING;
    }

    @Override
    public boolean isTerminating() {
        if (ownCrew == null) {
            return super.isTerminating();
        }
        int phase = ownCrew.lifecycle.phase();
        return phase != Lifecycle.RUNNING && phase != Lifecycle.ENDED;
    }

    @Override
    public boolean isTerminated() {
        return ownCrew == null ? super.isTerminated() : ownCrew.lifecycle.phase() == Lifecycle.ENDED;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return ownCrew == null ? super.awaitTermination(timeout, unit) : ownCrew.awaitEnd(unit.toNanos(timeout));
    }

    void runTerminatedHook() {
        terminated();
    }

    // Settings

    @Override
    public int getCorePoolSize() {
        return ownCrew == null ? super.getCorePoolSize() : ownCrew.coreSize;
    }

    @Override
    public void setCorePoolSize(int core) {
        if (ownCrew == null) {
            super.setCorePoolSize(core);
            return;
        }
        int growth;
        // Excludes the maximum's setter, so that a size passed on for the superclass to refuse is refused.
        synchronized (ownCrew) {
            // The superclass's core size only ever falls, which starts nothing and keeps it within the maximum.
            if (core < super.getCorePoolSize() || core > stockMax()) {
                super.setCorePoolSize(core);
            }
            growth = core - ownCrew.coreSize;
            ownCrew.coreSize = core;
        }
        boolean tooMany = ownCrew.lifecycle.workers() > core;
        afterPoolSetting(growth != 0, tooMany);
        if (growth > 0 && !tooMany) {
            ownCrew.hireForBacklog(growth);
        }
    }

    @Override
    public void setMaximumPoolSize(int max) {
        if (ownCrew == null) {
            super.setMaximumPoolSize(max);
            return;
        }
        int before = stockMax();
        synchronized (ownCrew) {
            if (max < ownCrew.coreSize) {
                refuseSizes(ownCrew.coreSize, max);
            }
            super.setMaximumPoolSize(max);
        }
        afterPoolSetting(max != before, ownCrew.lifecycle.workers() > max);
    }

    /** Always throws. The superclass does not know our core size, but its constructor refuses in the setter's words. */
    private void refuseSizes(int core, int max) {
        new ThreadPoolExecutor(core, max, 0, TimeUnit.SECONDS, stockQueue(), super.getThreadFactory());
    }

    @Override
    public void setKeepAliveTime(long time, TimeUnit unit) {
        long beforeNanos = stockKeepAliveNanos();
        super.setKeepAliveTime(time, unit);
        afterPoolSetting(unit.toNanos(time) != beforeNanos, unit.toNanos(time) < beforeNanos);
    }

    @Override
    public void allowCoreThreadTimeOut(boolean allow) {
        boolean before = stockCoreTimesOut();
        super.allowCoreThreadTimeOut(allow);
        afterPoolSetting(allow != before, allow && !before);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        RejectedExecutionHandler before = stockHandler();
        super.setRejectedExecutionHandler(handler);
        afterPoolSetting(handler != before, false);
    }

    private void afterPoolSetting(boolean changed, boolean concernsIdleWorkers) {
        if (ownCrew == null) {
            return;
        }
        try {
            if (changed && ownCrew.probe != null) {
                ownCrew.probe.reconfigured();
            }
        } catch (StackOverflowError overflow) {
            Faults.latest = overflow;
        }
        if (concernsIdleWorkers) {
            ownCrew.wakeIdleWorkers();
        }
    }

    @Override
    public boolean prestartCoreThread() {
        return ownCrew == null ? super.prestartCoreThread() : ownCrew.hire(null, true);
    }

    @Override
    public int prestartAllCoreThreads() {
        if (ownCrew == null) {
            return super.prestartAllCoreThreads();
        }
        int started = 0;
        while (ownCrew.hire(null, true)) {
            started++;
        }
        return started;
    }

    // The superclass's settings, read past any override.

    BlockingQueue<Runnable> stockQueue() {
        return super.getQueue();
    }

    int stockMax() {
        return super.getMaximumPoolSize();
    }

    long stockKeepAliveNanos() {
        return super.getKeepAliveTime(TimeUnit.NANOSECONDS);
    }

    boolean stockCoreTimesOut() {
        return super.allowsCoreThreadTimeOut();
    }

    RejectedExecutionHandler stockHandler() {
        return super.getRejectedExecutionHandler();
    }

    // Statistics

    @Override
    public int getPoolSize() {
        return ownCrew == null ? super.getPoolSize() : ownCrew.roster.size();
    }

    @Override
    public int getLargestPoolSize() {
        return ownCrew == null ? super.getLargestPoolSize() : ownCrew.roster.largestSize();
    }

    @Override
    public int getActiveCount() {
        return ownCrew == null ? super.getActiveCount() : ownCrew.roster.activeWorkers();
    }

    @Override
    public long getCompletedTaskCount() {
        return ownCrew == null ? super.getCompletedTaskCount() : ownCrew.roster.completedTasks();
    }

    @Override
    public long getTaskCount() {
        return ownCrew == null ? super.getTaskCount() : ownCrew.roster.knownTasks(stockQueue());
    }

    /** Word for word the stock pool's, since it ends up in exception messages. */
    @Override
    public String toString() {
        if (ownCrew == null) {
            return super.toString();
        }
        Class<?> shown = getClass() == TracedPool.class ? ThreadPoolExecutor.class : getClass();
        String statistics = ownCrew.roster.describe(ownCrew.lifecycle, stockQueue());
        return shown.getName() + "@" + Integer.toHexString(hashCode()) + "[" + statistics + "]";
    }
}
