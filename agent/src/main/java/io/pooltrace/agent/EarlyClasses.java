package io.pooltrace.agent;

/**
 * The JDK's classes that our hooks may be the first to use. A hook can run a few bytes short of a stack overflow, or in
 * a full heap. A class whose initialiser fails there stays broken, for the application too, and one that merely loads
 * there makes the JVM print an assertion. So they are brought in beforehand.
 */
final class EarlyClasses {
    private static final String[] INITIALISED = {
        "java.lang.ClassValue$ClassValueMap",
        "java.lang.ClassValue$Entry",
        "java.lang.ClassValue$RemovalToken",
        "java.lang.Long$LongCache",
        "java.lang.StackTraceElement$HashedModules",
        "java.lang.Thread$State",
        "java.util.concurrent.locks.AbstractQueuedSynchronizer$ExclusiveNode",
        "java.util.concurrent.locks.LockSupport"
    };

    /** Hooks only test for these types, which initialises nothing. */
    private static final String[] LOADED = {
        "java.util.concurrent.Delayed",
        "java.util.concurrent.FutureTask",
        "java.util.concurrent.ThreadPoolExecutor$CallerRunsPolicy",
        "java.util.concurrent.ThreadPoolExecutor$DiscardOldestPolicy",
        "java.util.concurrent.ThreadPoolExecutor$DiscardPolicy"
    };

    private EarlyClasses() {}

    /** Call once the advice is installed, which saves retransforming some of them. */
    static void load() {
        load(INITIALISED, true);
        load(LOADED, false);
    }

    private static void load(String[] names, boolean initialise) {
        for (String name : names) {
            try {
                Class.forName(name, initialise, null);
            } catch (ClassNotFoundException ignored) {
                // Not every JDK has every one.
            }
        }
    }
}
