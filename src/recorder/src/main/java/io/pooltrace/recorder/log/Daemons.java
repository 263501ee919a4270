package io.pooltrace.recorder.log;

import java.security.AccessController;
import java.security.PrivilegedAction;

/** Threads that inherit nothing of the application's from whichever thread starts them. */
public final class Daemons {
    private static final int LAST_JAVA_WITH_SECURITY_MANAGER = 23;

    private Daemons() {}

    /** Privileged, since a thread keeps the security limits of the code that made it. */
    @SuppressWarnings("removal")
    public static Thread create(String name, Runnable job) {
        Maker maker = new Maker(name, job);
        return Runtime.version().feature() > LAST_JAVA_WITH_SECURITY_MANAGER
                ? maker.run()
                : AccessController.doPrivileged(maker);
    }

    private record Maker(String name, Runnable job)
            implements PrivilegedAction<Thread>, Thread.UncaughtExceptionHandler {
        @Override
        public Thread run() {
            ThreadGroup root = Thread.currentThread().getThreadGroup();
            while (root.getParent() != null) {
                root = root.getParent();
            }
            Thread thread = new Thread(root, job, name, 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(Daemons.class.getClassLoader());
            thread.setUncaughtExceptionHandler(this);
            return thread;
        }

        /** The application's default handler must not hear of our faults: many end the process. */
        @Override
        public void uncaughtException(Thread thread, Throwable fault) {
            try {
                Console.warn("thread " + name + " has stopped, and the application is not affected: " + fault);
            } catch (OutOfMemoryError ignored) {
                // There is no memory to say it with.
            }
        }
    }
}
