package io.pooltrace.capture.probe;

import io.pooltrace.capture.base.JvmClock;
import io.pooltrace.capture.stamp.TaskType;
import io.pooltrace.capture.stamp.Wrappers;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The future of a task that a pool dropped, so that the watchdog can see whether anyone is left waiting for it. */
public final class DroppedTask extends WeakReference<Object> {
    /** The most that wait for the reader, which takes them once a second. */
    private static final int MOST_WAITING = 2048;

    public final PoolProbe pool;
    public final boolean drained;
    public final String type;
    public final long micros;

    /**
     * A stage's dependents do not refer to it, so it could be collected while a thread waits for one of them. This holds
     * it until the reader has looked, a second or two later. Null for a task that is its own future.
     */
    public @Nullable SoftReference<Object> pin;

    /** The task, if it is not its own future. */
    public @Nullable WeakReference<Object> task;

    /** Both are written before it is published. */
    public @Nullable DroppedTask older;

    private int place;

    private DroppedTask(Object future, PoolProbe pool, boolean drained, String type, long micros) {
        super(future);
        this.pool = pool;
        this.drained = drained;
        this.type = type;
        this.micros = micros;
    }

    static void note(Session session, PoolProbe pool, Object task, boolean drained) {
        AtomicReference<@Nullable DroppedTask> newest = session.newestDropped;
        DroppedTask older = newest.get();
        if (!(task instanceof Future) || (older != null && older.place >= MOST_WAITING)) {
            return;
        }
        Object future = Wrappers.futureOf(task);
        DroppedTask dropped = new DroppedTask(future, pool, drained, TaskType.ofTask(task).name, JvmClock.micros());
        if (!(task instanceof FutureTask) && future != task) {
            dropped.pin = new SoftReference<>(future);
            dropped.task = new WeakReference<>(task);
        }
        do {
            older = newest.get();
            dropped.older = older;
            dropped.place = older == null ? 1 : older.place + 1;
        } while (!newest.compareAndSet(older, dropped));
    }

    /** The same drop, followed from now on by what one of its waiters is parked on. */
    public DroppedTask followedBy(Object blocker) {
        DroppedTask copy = new DroppedTask(blocker, pool, drained, type, micros);
        copy.task = task;
        return copy;
    }

    /** Takes those noted since the last call, as a chain from the newest. */
    public static @Nullable DroppedTask takeAll(Session session) {
        return session.newestDropped.getAndSet(null);
    }
}
