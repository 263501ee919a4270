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
    final @Nullable Workers ownWorkers;
    private final @Nullable Dispatcher ownDispatcher;

    public TracedPool(int core, int max, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue) {
        super(core, max, keepAlive, unit, queue);
        ownWorkers = workersIfTakenOver();
        ownDispatcher = dispatcherTracedByHost();
    }

    public TracedPool(
            int core, int max, long keepAlive, TimeUnit unit, BlockingQueue<Runnable> queue, ThreadFactory factory) {
        super(core, max, keepAlive, unit, queue, factory);
        ownWorkers = workersIfTakenOver();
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
        ownWorkers = workersIfTakenOver();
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
        ownWorkers = workersIfTakenOver();
        ownDispatcher = dispatcherTracedByHost();
    }

    private @Nullable Workers workersIfTakenOver() {
        try {
            return Substitution.host.takesOver(this) ? new Workers(this, super.getCorePoolSize()) : null;
        } catch (Throwable fault) {
            Faults.latest = fault;
            return null;
        }
    }

    private @Nullable Dispatcher dispatcherTracedByHost() {
        if (ownWorkers == null) {
            return null;
        }
        try {
            openPoolProbe(ownWorkers, Substitution.host.originOf(this));
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        return new Dispatcher(this, ownWorkers);
    }

    private void openPoolProbe(Workers workers, @Nullable Origin origin) {
        if (origin != null) {
            workers.probe = PoolProbe.open(this, Substitution.ACCESS, origin, false, true);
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
        if (ownWorkers == null || ownDispatcher == null) {
            return super.remove(task);
        }
        boolean removed = ownDispatcher.remove(task);
        ownWorkers.endIfDone();
        return removed;
    }

    @Override
    public void purge() {
        if (ownWorkers == null || ownDispatcher == null) {
            super.purge();
            return;
        }
        ownDispatcher.removeCancelled();
        ownWorkers.endIfDone();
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
        if (ownWorkers == null) {
            super.shutdown();
            return;
        }
        ownWorkers.shutDown(false);
        ownWorkers.endIfDone();
    }

    @Override
    public List<Runnable> shutdownNow() {
        if (ownWorkers == null || ownDispatcher == null) {
            return super.shutdownNow();
        }
        List<Runnable> unrun;
        // Held across both steps, so that the pool cannot end with tasks still in its queue.
        ownWorkers.lock.lock();
        try {
            ownWorkers.shutDown(true);
            unrun = ownDispatcher.removeAll();
        } finally {
            ownWorkers.lock.unlock();
        }
        ownWorkers.endIfDone();
        return unrun;
    }

    @Override
    public boolean isShutdown() {
        return ownWorkers == null ? super.isShutdown() : ownWorkers.lifecycle.phase() != Lifecycle.RUNNING;
    }

    @Override
    public boolean isTerminating() {
        if (ownWorkers == null) {
            return super.isTerminating();
        }
        int phase = ownWorkers.lifecycle.phase();
        return phase != Lifecycle.RUNNING && phase != Lifecycle.ENDED;
    }

    @Override
    public boolean isTerminated() {
        return ownWorkers == null ? super.isTerminated() : ownWorkers.lifecycle.phase() == Lifecycle.ENDED;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return ownWorkers == null ? super.awaitTermination(timeout, unit) : ownWorkers.awaitEnd(unit.toNanos(timeout));
    }

    void runTerminatedHook() {
        terminated();
    }

    // Settings

    @Override
    public int getCorePoolSize() {
        return ownWorkers == null ? super.getCorePoolSize() : ownWorkers.coreSize;
    }

    @Override
    public void setCorePoolSize(int core) {
        if (ownWorkers == null) {
            super.setCorePoolSize(core);
            return;
        }
        int growth;
        // Excludes the maximum's setter, so that a size passed on for the superclass to refuse is refused.
        synchronized (ownWorkers) {
            // The superclass's core size only ever falls, which starts nothing and keeps it within the maximum.
            if (core < super.getCorePoolSize() || core > stockMax()) {
                super.setCorePoolSize(core);
            }
            growth = core - ownWorkers.coreSize;
            ownWorkers.coreSize = core;
        }
        boolean tooMany = ownWorkers.lifecycle.workers() > core;
        afterPoolSetting(growth != 0, tooMany);
        if (growth > 0 && !tooMany) {
            ownWorkers.startForQueuedTasks(growth);
        }
    }

    @Override
    public void setMaximumPoolSize(int max) {
        if (ownWorkers == null) {
            super.setMaximumPoolSize(max);
            return;
        }
        int before = stockMax();
        synchronized (ownWorkers) {
            if (max < ownWorkers.coreSize) {
                refuseSizes(ownWorkers.coreSize, max);
            }
            super.setMaximumPoolSize(max);
        }
        afterPoolSetting(max != before, ownWorkers.lifecycle.workers() > max);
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
        if (ownWorkers == null) {
            return;
        }
        try {
            if (changed && ownWorkers.probe != null) {
                ownWorkers.probe.reconfigured();
            }
        } catch (StackOverflowError overflow) {
            Faults.latest = overflow;
        }
        if (concernsIdleWorkers) {
            ownWorkers.wakeIdleWorkers();
        }
    }

    @Override
    public boolean prestartCoreThread() {
        return ownWorkers == null ? super.prestartCoreThread() : ownWorkers.start(null, true);
    }

    @Override
    public int prestartAllCoreThreads() {
        if (ownWorkers == null) {
            return super.prestartAllCoreThreads();
        }
        int started = 0;
        while (ownWorkers.start(null, true)) {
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
        return ownWorkers == null ? super.getPoolSize() : ownWorkers.statistics.size();
    }

    @Override
    public int getLargestPoolSize() {
        return ownWorkers == null ? super.getLargestPoolSize() : ownWorkers.statistics.largestSize();
    }

    @Override
    public int getActiveCount() {
        return ownWorkers == null ? super.getActiveCount() : ownWorkers.statistics.activeWorkers();
    }

    @Override
    public long getCompletedTaskCount() {
        return ownWorkers == null ? super.getCompletedTaskCount() : ownWorkers.statistics.completedTasks();
    }

    @Override
    public long getTaskCount() {
        return ownWorkers == null ? super.getTaskCount() : ownWorkers.statistics.knownTasks(stockQueue());
    }

    /** Word for word the stock pool's, since it ends up in exception messages. */
    @Override
    public String toString() {
        if (ownWorkers == null) {
            return super.toString();
        }
        Class<?> shown = getClass() == TracedPool.class ? ThreadPoolExecutor.class : getClass();
        String statistics = ownWorkers.statistics.describe(ownWorkers.lifecycle, stockQueue());
        return shown.getName() + "@" + Integer.toHexString(hashCode()) + "[" + statistics + "]";
    }
}
