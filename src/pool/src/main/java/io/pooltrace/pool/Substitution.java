package io.pooltrace.pool;

/**
 * The agent's handle on our pools. None of this is on {@link TracedPool} itself,
 * where a method of an application's subclass could override it by accident.
 */
public final class Substitution {

    /** Written by the agent, read by every thread that builds a pool or starts a worker. */
    static volatile Host host = new Host();

    private Substitution() {}

    public static void install(Host value) {
        host = value;
    }

    /** Whether this JDK's pool has every field that ours needs. If not, every instance is handed over. */
    public static boolean isPossible() {
        return PoolFields.ALL_PRESENT;
    }

    /** Whether {@code pool} runs on our machinery. False for one handed over or copied, and until the host is asked. */
    public static boolean isTakenOver(Object pool) {
        return pool instanceof TracedPool ours && TracedPool.workersOf(ours) != null;
    }
}
