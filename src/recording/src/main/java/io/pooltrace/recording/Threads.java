package io.pooltrace.recording;

import java.util.concurrent.TimeUnit;

/** Waiting for a thread of our own, possibly on one of the application's. */
public final class Threads {
    private Threads() {}

    /** An interrupt, which may be meant for the application, is kept and does not cut the wait short. */
    public static void join(Thread thread, long deadlineNanoTime) {
        boolean interrupted = false;
        while (thread.isAlive() && deadlineNanoTime - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanoTime - System.nanoTime());
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
