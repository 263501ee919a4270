package io.pooltrace.capture;

import io.pooltrace.capture.base.Sites;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Like exceptions inside the futures of one pool. It holds the first one's text, and nothing of the application. */
public final class FailureGroup {
    private static final int FRAMES = 32;
    private static final int FRAMES_OF_CAUSE = 12;
    private static final int CAUSES = 4;

    public final PoolProbe pool;
    public final boolean periodic;
    public final String exception;
    public final @Nullable String message;
    public final @Nullable String frame;
    public final List<String> stack = new ArrayList<>();
    public final long firstNanos;

    public final AtomicLong count = new AtomicLong();
    public final AtomicLong read = new AtomicLong();
    public final AtomicLong collectedUnread = new AtomicLong();

    /** Written by each worker that fails. */
    public volatile long lastNanos;

    /** The tasks' type. Written by the reader, which alone knows it once a stage has let go of its function. */
    public volatile @Nullable String type;

    /** Whether {@code invokeAll} has been seen to drop one of these. Written by the threads that read futures. */
    volatile boolean metInvokeAll;

    FailureGroup(Session session, PoolProbe pool, boolean periodic, Throwable thrown, StackTraceElement[] frames) {
        this.pool = pool;
        this.periodic = periodic;
        exception = thrown.getClass().getName();
        message = session.messageOf(thrown);
        firstNanos = session.now();
        lastNanos = firstNanos;
        add(frames, FRAMES);
        StackTraceElement culprit = Sites.applicationFrame(frames);
        Throwable cause = thrown.getCause();
        for (int i = 0; cause != null && i < CAUSES; i++, cause = cause.getCause()) {
            String said = session.messageOf(cause);
            stack.add("Caused by: " + cause.getClass().getName() + (said == null ? "" : ": " + said));
            StackTraceElement[] ofCause = cause.getStackTrace();
            add(ofCause, FRAMES_OF_CAUSE);
            StackTraceElement other = Sites.applicationFrame(ofCause);
            if (culprit == null || (other != null && !Sites.isApplication(culprit) && Sites.isApplication(other))) {
                culprit = other;
            }
        }
        frame = Sites.describe(culprit);
    }

    private void add(StackTraceElement[] frames, int most) {
        for (int i = 0; i < Math.min(most, frames.length); i++) {
            stack.add(String.valueOf(Sites.describe(frames[i])));
        }
    }
}
