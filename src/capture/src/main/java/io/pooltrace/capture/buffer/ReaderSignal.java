package io.pooltrace.capture.buffer;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Wakes the thread that reads the buffers, so that an idle JVM needs no polling. */
public final class ReaderSignal {
    private volatile @Nullable Thread reader;

    /** Set by the reader when all is quiet, and cleared by whoever next takes a page or posts a rare event. */
    private volatile boolean asleep = true;

    public void readBy(@Nullable Thread thread) {
        reader = thread;
    }

    /** Asks to be woken by the next event. The reader must look for events once more before it relies on that. */
    public void requestWake() {
        asleep = true;
    }

    /** Whether nothing has happened since the beginning, or since {@link #requestWake}. */
    public boolean isQuiet() {
        return asleep;
    }

    public void wake() {
        LockSupport.unpark(reader);
    }

    void wakeIfAsleep() {
        if (asleep) {
            asleep = false;
            wake();
        }
    }
}
