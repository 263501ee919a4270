package io.pooltrace.recorder.stream;

/** Remembers which task objects are submitted over and over. Only for those can a match be in doubt. */
final class ReusedTasks {
    private static final int SLOTS = 2048;
    private static final int REUSED = 1 << 31;

    /** The hash seen last in each slot, with {@link #REUSED} once it came twice. A reused one yields only slowly. */
    private final int[] seen = new int[SLOTS];

    void saw(int hash) {
        int slot = hash & (SLOTS - 1);
        int known = seen[slot];
        if ((known & ~REUSED) == hash) {
            seen[slot] = hash | REUSED;
        } else if (known >= 0 || (hash & 0xff000) == 0) {
            seen[slot] = hash;
        }
    }

    boolean contains(int hash) {
        return seen[hash & (SLOTS - 1)] == (hash | REUSED);
    }
}
