package io.pooltrace.recorder.log;

import java.util.concurrent.TimeUnit;

/** Threads that inherit nothing of the application's from whichever thread starts them. */
public final class Daemons {
    private Daemons() {}

    public static Thread create(String name, Runnable job) {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread thread = new Thread(root, job, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(Daemons.class.getClassLoader());
        return thread;
    }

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
