package io.pooltrace.capture;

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
    public final String className;
    public final long nanos;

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

    private DroppedTask(Object future, PoolProbe pool, boolean drained, String className, long nanos) {
        super(future);
        this.pool = pool;
        this.drained = drained;
        this.className = className;
        this.nanos = nanos;
    }

    static void note(ThreadProbe thread, PoolProbe pool, Object task, boolean drained) {
        AtomicReference<@Nullable DroppedTask> newest = thread.session.newestDropped;
        DroppedTask older = newest.get();
        Capture.Unwrapper unwrapper = Capture.unwrapper;
        if (!(task instanceof Future) || unwrapper == null || (older != null && older.place >= MOST_WAITING)) {
            return;
        }
        String className = TaskType.ofTask(task, thread).className;
        Object future = unwrapper.futureOf(task);
        DroppedTask dropped = new DroppedTask(future, pool, drained, className, thread.session.now());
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
        DroppedTask copy = new DroppedTask(blocker, pool, drained, className, nanos);
        copy.task = task;
        return copy;
    }

    /** Takes those noted since the last call, as a chain from the newest. */
    public static @Nullable DroppedTask takeAll(Session session) {
        return session.newestDropped.getAndSet(null);
    }
}
