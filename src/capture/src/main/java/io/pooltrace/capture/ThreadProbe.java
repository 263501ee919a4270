package io.pooltrace.capture;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.base.NotInlined;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** What capture knows about one thread. Only that thread writes its fields, {@link #memo} and {@link #foundWorking} aside. */
public final class ThreadProbe {
    private static final ThreadLocal<ThreadProbe> CURRENT = new ThreadLocal<>();

    /** An audit costs a clock reading, so a thread at full speed makes one only this often. */
    private static final long AUDIT_EVERY_NANOS = 100_000;

    /** After a pause there is time to spare, and this many steps are each audited and timed at both ends. */
    private static final int CAREFUL_STEPS = 16;

    private static final long PAUSE_NANOS = 200_000;

    /** A thread takes a share of a tally after this many enqueues outside one, so it changes shares no more often. */
    private static final int ENQUEUES_FOR_A_SHARE = 1024;

    /** For the reader's own use. */
    public @Nullable Object memo;

    final Session session;

    // Both are null for a virtual thread.
    private final @Nullable WeakReference<Thread> owner;
    private final @Nullable Lane ownLane;

    private @Nullable Lane borrowed;
    private long random;
    private Tally.@Nullable Share share;
    private int enqueuesOutsideShare;

    /** Its latest clock reading. */
    long nanos;

    long submitNanos;
    private long nextAuditNanos;
    private int carefulSteps;

    /** Submissions that await their decision. They nest when a queue or a thread factory submits a task. */
    int undecided;

    /** A bit for each of those, innermost lowest: whether it found room in the lane. */
    long undecidedRecorded;

    /** The pool whose handler this thread is in, and the hash of the task if the handler may submit it again. */
    @Nullable
    PoolProbe rejectedBy;

    int rejectedHash;
    boolean resubmitted;
    int handlerDepth;

    /** Whether a thread factory gave null during the current submission. */
    boolean threadRefused;

    @Nullable
    WorkerProbe worker;

    /** Spares most submissions a {@code ClassValue} look-up. */
    @Nullable
    TaskType lastType;

    @Nullable
    TaskType lastWrapperType;

    private ThreadProbe(Session session, @Nullable Thread platformThread) {
        this.session = session;
        this.owner = platformThread == null ? null : new WeakReference<>(platformThread);
        this.ownLane = platformThread == null ? null : new Lane(session);
        this.random = System.nanoTime();
    }

    static ThreadProbe current(Session session) {
        ThreadProbe probe = CURRENT.get();
        return probe != null && probe.session == session ? probe : register(session);
    }

    /** Null if this thread has none yet, and the heap has no room for one. */
    static @Nullable ThreadProbe currentIfRoom(Session session) {
        try {
            return current(session);
        } catch (OutOfMemoryError full) {
            Faults.latest = full;
            return null;
        }
    }

    @NotInlined
    private static ThreadProbe register(Session session) {
        Thread thread = Thread.currentThread();
        ThreadProbe probe = isVirtual(thread) ? new ThreadProbe(session, null) : findOrAdd(session, thread);
        CURRENT.set(probe);
        return probe;
    }

    private static boolean isVirtual(Thread thread) {
        String className = thread.getClass().getName();
        return className.startsWith("java.lang.") && className.endsWith("VirtualThread");
    }

    /** Lets a thread that was found in a task know which worker it is, before it has reported anything. */
    static void foundWorking(Session session, Thread thread, WorkerProbe worker) {
        if (!isVirtual(thread)) {
            findOrAdd(session, thread).worker = worker;
        }
    }

    private static ThreadProbe findOrAdd(Session session, Thread thread) {
        // Thread.getId can be overridden, so the key is the identity hash, stepped past any collision.
        for (long key = System.identityHashCode(thread); ; key += 1L << Integer.SIZE) {
            ThreadProbe known = session.threads.get(key);
            if (known == null) {
                ThreadProbe fresh = new ThreadProbe(session, thread);
                if (session.threads.putIfAbsent(key, fresh) == null) {
                    return fresh;
                }
            } else if (known.owner != null && known.owner.get() == thread) {
                return known;
            }
        }
    }

    /** Reads the clock. Readings of one thread rise strictly, so that time alone orders its records. */
    long tick() {
        nanos = Math.max(session.now(), nanos + 1);
        return nanos;
    }

    /** Reads the clock for a submission or a start, and says whether the queue should be audited first. */
    boolean step() {
        long last = nanos;
        if (tick() - last > PAUSE_NANOS) {
            carefulSteps = CAREFUL_STEPS;
        } else if (carefulSteps > 0) {
            carefulSteps--;
        } else if (nanos < nextAuditNanos) {
            return false;
        }
        nextAuditNanos = nanos + AUDIT_EVERY_NANOS;
        return true;
    }

    /** The time for a decision. At full speed its place in the thread's own lane must do, to save a clock reading. */
    long decisionTime() {
        return ownLane != null && carefulSteps == 0 ? nanos : tick();
    }

    void countEnqueued(Tally tally) {
        Tally.Share mine = share;
        if (mine != null && mine.tally == tally) {
            mine.enqueued++;
        } else {
            countOutsideShare(tally);
        }
    }

    /** A virtual thread gets no share, since nothing tells when it has ended. */
    @NotInlined
    private void countOutsideShare(Tally tally) {
        tally.enqueued.incrementAndGet();
        if (owner != null && ++enqueuesOutsideShare >= ENQUEUES_FOR_A_SHARE) {
            enqueuesOutsideShare = 0;
            closeShare();
            try {
                share = tally.openShare();
            } catch (OutOfMemoryError ignored) {
                // A share only saves time.
            }
        }
    }

    /** The reader calls this too, once the thread or the session has ended. */
    void closeShare() {
        Tally.Share mine = share;
        if (mine != null) {
            share = null;
            mine.tally.closeShare(mine);
        }
    }

    int nextRandom() {
        random = random * 6364136223846793005L + 1442695040888963407L;
        return (int) (random >>> Integer.SIZE);
    }

    /** A lane that is ready for a write, or null if there is no room. {@link #publish} must follow. */
    @Nullable
    Lane begin(PoolProbe pool, boolean decision) {
        Lane lane = ownLane != null ? ownLane : borrow();
        if (lane != null && lane.begin(this, pool, decision)) {
            return lane;
        }
        giveBack();
        return null;
    }

    void publish(Lane lane, int events) {
        lane.publish(events);
        giveBack();
    }

    @NotInlined
    private @Nullable Lane borrow() {
        Lane[] lanes = session.sharedLanes;
        for (int i = 0; borrowed == null && i < lanes.length; i++) {
            if (lanes[i].get() == 0 && lanes[i].compareAndSet(0, 1)) {
                borrowed = lanes[i];
            }
        }
        return borrowed;
    }

    private void giveBack() {
        Lane lane = borrowed;
        if (lane != null) {
            lane.lazySet(0);
            borrowed = null;
        }
    }

    boolean isAlive() {
        Thread thread = owner == null ? null : owner.get();
        return thread != null && thread.isAlive();
    }

    LaneCursor ownCursor() {
        LaneCursor cursor = ownLane == null ? null : ownLane.cursor();
        return cursor == null ? LaneCursor.EMPTY : cursor;
    }

    /** The worker that this thread is, if it is one. */
    public @Nullable WorkerProbe worker() {
        return worker;
    }
}
