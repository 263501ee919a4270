package io.pooltrace.capture;

import io.pooltrace.capture.base.Sites;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Follows the exceptions that workers put into futures, until someone reads them. It goes by the exception and not the
 * future, because a stage hands its exception on to its dependents and any of them may be the one that is read.
 */
public final class FailedFutures {
    private static final int MOST_FOLLOWED = 10_000;

    /** A storm in one group must not hide a lone failure in another. */
    private static final int ALWAYS_FOLLOWED = 16;

    private static final int GROUPS_BY_POOL = 128;
    private static final int MOST_GROUPS = 512;

    /** Turning a stack into frames costs far more than the rest, so it is rationed. */
    private static final int STACKS_AT_ONCE = 1000;

    private static final int STACKS_A_SWEEP = 200;

    /** An exception that nobody has read. */
    public static final class Unread extends WeakReference<Throwable> {
        public final FailureGroup group;
        public final long nanos;

        /** Whether its future was not itself the worker's task, but something that the task ran. */
        private final boolean inner;

        private final int hash;

        Unread(Throwable thrown, FailureGroup group, boolean inner, FailedFutures owner) {
            super(thrown, owner.collected);
            this.group = group;
            this.inner = inner;
            nanos = group.lastNanos;
            hash = System.identityHashCode(thrown);
        }
    }

    private final Session session;

    /** By the exception's identity hash. One that collides with another is not followed. */
    private final ConcurrentHashMap<Integer, Unread> unread = new ConcurrentHashMap<>();

    private final ReferenceQueue<Throwable> collected = new ReferenceQueue<>();
    private final ConcurrentHashMap<String, FailureGroup> groups = new ConcurrentHashMap<>();

    /** Wider keys, which lead to a group when the exact one cannot be had. */
    private final ConcurrentHashMap<String, FailureGroup> nearest = new ConcurrentHashMap<>();

    private final AtomicInteger stacksLeft = new AtomicInteger(STACKS_AT_ONCE);

    FailedFutures(Session session) {
        this.session = session;
    }

    /**
     * Call just before this thread puts {@code thrown} into a future, since another may read it at once.
     *
     * @param future the future, if it is one that a pool can be given as a task
     */
    public static void failing(Throwable thrown, @Nullable Object future, boolean periodic) {
        Session session = Capture.session;
        WorkerProbe worker = WorkerProbe.current();
        if (session == null || worker == null || ThreadProbe.current(session).handlerDepth > 0) {
            return;
        }
        Throwable root = rootOf(thrown);
        boolean stopping = worker.pool.isShutDown();
        boolean interrupted = root instanceof InterruptedException || root.getCause() instanceof InterruptedException;
        if (root instanceof CancellationException || (stopping && interrupted)) {
            worker.futureFailed(root, null);
            return;
        }
        FailedFutures all = session.failedFutures;
        FailureGroup group = all.groupOf(worker.pool, root, periodic && !stopping);
        worker.futureFailed(root, group);
        if (group != null) {
            all.follow(root, group, future != null && System.identityHashCode(future) != worker.taskHash);
        }
    }

    private void follow(Throwable root, FailureGroup group, boolean inner) {
        forgetCollected();
        group.lastNanos = session.now();
        long open = group.count.getAndIncrement() - group.read.get() - group.collectedUnread.get();
        if (open < ALWAYS_FOLLOWED || unread.size() < MOST_FOLLOWED) {
            Unread entry = new Unread(root, group, inner, this);
            unread.putIfAbsent(entry.hash, entry);
        }
    }

    private @Nullable FailureGroup groupOf(PoolProbe pool, Throwable root, boolean periodic) {
        String sort = periodic + root.getClass().getName();
        String inPool = pool.poolHash + sort;
        FailureGroup latest = nearest.get(inPool);
        if (stacksLeft.get() > 0) {
            stacksLeft.decrementAndGet();
        } else if (latest != null || groups.size() >= MOST_GROUPS) {
            return latest;
        }
        StackTraceElement[] frames = root.getStackTrace();
        String where = Sites.describe(Sites.applicationFrame(frames)) + entryOf(frames);
        String atSite = pool.origin.site + sort + where;
        FailureGroup group = groups.get(inPool + where);
        if (group == null && groups.size() >= GROUPS_BY_POOL) {
            group = nearest.get(atSite);
        }
        if (group == null && groups.size() < MOST_GROUPS) {
            FailureGroup fresh = new FailureGroup(session, pool, periodic, root, frames);
            FailureGroup raced = groups.putIfAbsent(inPool + where, fresh);
            group = raced == null ? fresh : raced;
            nearest.put(atSite, group);
        }
        if (group != null && nearest.size() < 4 * MOST_GROUPS) {
            nearest.put(inPool, group);
        }
        return group;
    }

    /** The outermost method of the application, which tells tasks apart that fail at the same line. */
    private static String entryOf(StackTraceElement[] frames) {
        for (int i = frames.length - 1; i >= 0; i--) {
            if (Sites.isApplication(frames[i])) {
                return frames[i].getClassName() + frames[i].getMethodName();
            }
        }
        return "";
    }

    /** This thread is taking {@code thrown} out of a future. */
    public static void reading(Throwable thrown, boolean ofFutureTask) {
        Session session = Capture.session;
        if (session == null || session.failedFutures.unread.isEmpty()) {
            return;
        }
        Throwable root = rootOf(thrown);
        Unread entry = session.failedFutures.unread.get(System.identityHashCode(root));
        if (entry == null || !entry.refersTo(root) || (ofFutureTask && isDroppedByInvokeAll(entry.group))) {
            return;
        }
        if (session.failedFutures.unread.remove(entry.hash, entry)) {
            entry.group.read.incrementAndGet();
            WorkerProbe worker = entry.inner ? WorkerProbe.current() : null;
            if (worker != null) {
                worker.futureFailureRead(entry.group);
            }
        }
    }

    /** {@code invokeAll} calls {@code get} only to wait. A group that it never met is soon spared the look. */
    private static boolean isDroppedByInvokeAll(FailureGroup group) {
        if (!group.metInvokeAll && group.read.get() >= STACKS_AT_ONCE) {
            return false;
        }
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String name = frame.getClassName();
            if (!name.startsWith("io.pooltrace.") && !name.startsWith("java.util.concurrent.FutureTask")) {
                boolean dropped =
                        name.startsWith("java.") && frame.getMethodName().equals("invokeAll");
                if (dropped) {
                    group.metInvokeAll = true;
                }
                return dropped;
            }
        }
        return false;
    }

    private static Throwable rootOf(Throwable thrown) {
        Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : null;
        return cause == null ? thrown : cause;
    }

    private void forgetCollected() {
        for (Object gone = collected.poll(); gone != null; gone = collected.poll()) {
            Unread entry = (Unread) gone;
            if (unread.remove(entry.hash, entry)) {
                entry.group.collectedUnread.incrementAndGet();
            }
        }
    }

    /** For the reader, once a second: brings the groups up to date, and gives what is still unread. */
    public Collection<Unread> sweep() {
        forgetCollected();
        stacksLeft.set(Math.min(STACKS_AT_ONCE, stacksLeft.get() + STACKS_A_SWEEP));
        return unread.values();
    }

    public List<FailureGroup> groups() {
        return groups.isEmpty() ? List.of() : new ArrayList<>(groups.values());
    }
}
