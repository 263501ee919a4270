package io.pooltrace.boot;

import io.pooltrace.capture.base.Faults;
import io.pooltrace.capture.probe.ThreadProbe;
import io.pooltrace.capture.stamp.ArrayStamps;
import io.pooltrace.capture.stamp.Stamp;
import java.util.Objects;
import jdk.internal.vm.annotation.Hidden;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the stamps of an {@code ArrayBlockingQueue} in step with its array. Each is called under the queue's lock, and
 * before the queue changes. {@code stamps} is null in a queue that no pool uses.
 */
public final class QueueHooks {
    private QueueHooks() {}

    /** Null unless this thread is submitting that very task. */
    public static @Nullable Stamp stampFor(Object task, Object queue) {
        try {
            ThreadProbe thread = ThreadProbe.currentIfAny();
            return thread == null ? null : thread.stampFor(task, queue);
        } catch (RuntimeException | OutOfMemoryError fault) {
            Faults.latest = fault;
            return null;
        }
    }

    /** A stack overflow passes, as one in the queue's next call would. Going on would leave an old stamp in the slot. */
    @StandIn
    @Hidden
    public static void slotFilling(@Nullable Object stamps, int index, Object task, Object queue) {
        if (stamps != null) {
            ((ArrayStamps) stamps).put(index, stampFor(task, queue));
        }
    }

    /** The oldest task is about to be taken or drained. */
    @Hook
    public static void headLeaving(Object[] items, int index, @Nullable Object stamps) {
        if (stamps != null) {
            slotLeaving(items, index, stamps);
            ((ArrayStamps) stamps).headLeft(index);
        }
    }

    @Hook
    public static void slotLeaving(Object[] items, int index, @Nullable Object stamps) {
        ThreadProbe thread = stamps == null ? null : ThreadProbe.ofTaker();
        if (thread != null) {
            thread.took(items[index], (ArrayStamps) Objects.requireNonNull(stamps), index);
        }
    }

    /** In place of {@code items[to] = items[from]}, where the queue closes a gap. */
    @StandIn
    @Hidden
    public static void moveSlot(
            Object[] same, int from, Object[] items, int to, @Nullable Object task, @Nullable Object stamps) {
        try {
            if (stamps != null) {
                ((ArrayStamps) stamps).move(from, to);
            }
        } catch (Throwable fault) {
            Faults.latest = fault;
        }
        items[to] = task;
    }
}
