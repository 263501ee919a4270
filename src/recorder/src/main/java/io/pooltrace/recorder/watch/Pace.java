package io.pooltrace.recorder.watch;

/** When to say again what has not changed: the longer it has lasted, the more rarely. */
final class Pace {
    static final long SECOND = 1_000_000;
    static final long MINUTE = 60 * SECOND;

    /** Ticks come about a second apart, and one that is a little early must not be passed over. */
    private static final long SHORTEST = SECOND * 3 / 4;

    private long changedAt;
    private long doneAt;

    void changed(long time) {
        changedAt = time;
    }

    void done(long time) {
        changedAt = changedAt == 0 ? time : changedAt;
        doneAt = time;
    }

    boolean isDue(long time, long longestMicros) {
        return time - doneAt >= Math.max(SHORTEST, Math.min(longestMicros, (doneAt - changedAt) / 3));
    }
}
