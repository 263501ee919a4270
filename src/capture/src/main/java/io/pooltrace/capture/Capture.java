package io.pooltrace.capture;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The switch that turns capture on and off, and what the agent plugs into it. */
public final class Capture {
    /** Sees what a wrapper such as {@code FutureTask} will run. */
    public interface Unwrapper {
        /** Whether {@link #unwrap} can look inside instances of this class. Asked once for each class. */
        boolean wraps(Class<?> type);

        /** The wrapped object, or null if it is gone. */
        @Nullable
        Object unwrap(Object wrapper);

        /** The future that running the task completes, which is often the task itself. */
        default Object futureOf(Object task) {
            return task;
        }
    }

    // All three are written by the agent and read by every thread.
    static volatile @Nullable Session session;
    static volatile @Nullable Unwrapper unwrapper;
    static volatile @Nullable Supplier<@Nullable String> traceIds;

    private Capture() {}

    /** Starts capturing into {@code next}. Pools that an earlier session traced are traced again. */
    public static void start(Session next) {
        session = next;
        for (PoolProbe probe : Pools.all()) {
            probe.join(next);
        }
    }

    /** Makes every probe silent. */
    public static void stop() {
        session = null;
    }

    public static @Nullable Session session() {
        return session;
    }

    /** Must be called before the first task is submitted, since the answers of {@code wraps} are kept. */
    public static void unwrapWith(Unwrapper value) {
        unwrapper = value;
    }

    /** {@code source} is called on the submitting thread, for each submission. */
    public static void traceIdsFrom(@Nullable Supplier<@Nullable String> source) {
        traceIds = source;
    }
}
