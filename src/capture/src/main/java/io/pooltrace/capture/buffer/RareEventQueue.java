package io.pooltrace.capture.buffer;

import io.pooltrace.capture.base.ByteBudget;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Objects on their way from any thread to the reader. They have room of their own, so no flood crowds them out. */
public final class RareEventQueue<E extends RareEventQueue.Entry<E>> {
    /** Its fields are written before it is offered. */
    public abstract static class Entry<E extends Entry<E>> {
        @Nullable
        E link;

        /** What it keeps alive. The answer must not change. */
        protected abstract int bytes();
    }

    private final ByteBudget budget;
    private final ReaderSignal signal;
    private final AtomicReference<@Nullable E> newest = new AtomicReference<>();

    /** The reader's alone: those that it has taken over, oldest first. */
    private @Nullable E oldest;

    public RareEventQueue(long capBytes, ReaderSignal signal) {
        this.budget = new ByteBudget(capBytes);
        this.signal = signal;
    }

    /** False if there is no room. */
    public boolean offer(E event) {
        Entry<E> entry = event;
        int bytes = entry.bytes();
        if (!budget.tryTake(bytes)) {
            return false;
        }
        do {
            entry.link = newest.get();
        } while (!newest.compareAndSet(entry.link, event));
        long step = budget.cap / 8;
        long used = budget.used();
        if (used / step != (used - bytes) / step) {
            signal.wake();
        }
        signal.wakeIfAsleep();
        return true;
    }

    /** The oldest, which stays until {@link #remove}. So a reader that runs out of memory loses none. */
    public @Nullable E peek() {
        if (oldest == null) {
            for (E event = newest.getAndSet(null); event != null; ) {
                Entry<E> entry = event;
                E older = entry.link;
                entry.link = oldest;
                oldest = event;
                event = older;
            }
        }
        return oldest;
    }

    /** Removes what {@link #peek} gave. It still takes up room, until {@link #release}. */
    public void remove() {
        Entry<E> entry = Objects.requireNonNull(oldest);
        oldest = entry.link;
        entry.link = null;
    }

    /** The reader is done with it. */
    public void release(Entry<E> event) {
        budget.giveBack(event.bytes());
    }
}
