package io.pooltrace.capture.base;

import java.util.concurrent.atomic.AtomicLong;

/** A cap on heap that any thread may draw on. */
public final class ByteBudget {
    public final long cap;

    private final AtomicLong used = new AtomicLong();

    public ByteBudget(long cap) {
        this.cap = cap;
    }

    /** One part in {@code parts} of the largest heap that this JVM can have, within the two bounds. */
    public static long shareOfHeap(int parts, long least, long most) {
        return Math.max(least, Math.min(most, Runtime.getRuntime().maxMemory() / parts));
    }

    /** Takes nothing if there is not that much room. */
    public boolean tryTake(long bytes) {
        for (long before = used.get(); before + bytes <= cap; before = used.get()) {
            if (used.compareAndSet(before, before + bytes)) {
                return true;
            }
        }
        return false;
    }

    /** For memory that is in use already, so that later requests make up for it. */
    public void take(long bytes) {
        used.addAndGet(bytes);
    }

    public void giveBack(long bytes) {
        used.addAndGet(-bytes);
    }

    public long used() {
        return used.get();
    }
}
