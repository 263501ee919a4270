package io.pooltrace.capture.adapter;

import io.pooltrace.capture.base.JdkAccess;
import io.pooltrace.capture.probe.PoolProbe;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Reads the workers of a stock pool that was in use before we came. */
public final class StockWorkers {
    private static final String JDK_WORKER = ThreadPoolAdapter.CLASS + "$Worker";
    private static final String TOMCAT_WORKER = TomcatAdapter.CLASS + "$Worker";
    private static final int TRIES = 100;

    private StockWorkers() {}

    /** The pool that {@code object} is a worker of, or null if it is something else. */
    public static @Nullable Object poolOf(Object object) {
        String name = object.getClass().getName();
        return name.equals(JDK_WORKER) || name.equals(TOMCAT_WORKER)
                ? JdkAccess.get().reference(object, object.getClass(), "this$0")
                : null;
    }

    static void find(Object pool, Class<?> type, PoolProbe probe) {
        for (Object worker : of(pool, type)) {
            // One that has not started is about to be reported as new.
            if (JdkAccess.get().reference(worker, worker.getClass(), "thread") instanceof Thread thread
                    && thread.isAlive()) {
                // A worker is its own lock, which its thread holds around each task.
                Object owner =
                        JdkAccess.get().reference(worker, AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");
                probe.workerFound(thread, thread == owner);
            }
        }
    }

    /** Never waits for the pool's lock: its holder may be deadlocked, or be waiting for us. Then the set stands still. */
    private static Object[] of(Object pool, Class<?> type) {
        if (!(JdkAccess.get().reference(pool, type, "mainLock") instanceof ReentrantLock lock)
                || !(JdkAccess.get().reference(pool, type, "workers") instanceof Collection<?> workers)) {
            return new Object[0];
        }
        for (int tries = 0; ; tries++) {
            if (lock.tryLock()) {
                try {
                    return workers.toArray();
                } finally {
                    lock.unlock();
                }
            }
            try {
                if (tries >= TRIES) {
                    // Unlike toArray, an iterator notices a change.
                    List<Object> copy = new ArrayList<>();
                    for (Object worker : workers) {
                        copy.add(worker);
                    }
                    return copy.toArray();
                }
            } catch (ConcurrentModificationException ignored) {
                // The holder is at work after all.
            }
            Thread.onSpinWait();
        }
    }
}
