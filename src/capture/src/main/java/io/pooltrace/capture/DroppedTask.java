package io.pooltrace.capture;

import java.lang.ref.WeakReference;
import java.util.concurrent.Future;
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
        DroppedTask dropped = new DroppedTask(unwrapper.futureOf(task), pool, drained, className, thread.session.now());
        do {
            older = newest.get();
            dropped.older = older;
            dropped.place = older == null ? 1 : older.place + 1;
        } while (!newest.compareAndSet(older, dropped));
    }

    /** Takes those noted since the last call, as a chain from the newest. */
    public static @Nullable DroppedTask takeAll(Session session) {
        return session.newestDropped.getAndSet(null);
    }
}
