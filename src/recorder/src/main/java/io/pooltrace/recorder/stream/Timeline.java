package io.pooltrace.recorder.stream;

import io.pooltrace.capture.Session;
import io.pooltrace.capture.base.NotInlined;

/** Maps the session's clock to the wall clock, and keeps the times of events from ever running backwards. */
final class Timeline {
    private static final long STEP_MICROS = 2_000_000;

    private long origin;
    private long latest;

    /** By how much the wall clock has been set back. Times go on as if it had not. */
    private long setBack;

    Timeline(long originMillis) {
        origin = originMillis * 1000;
        latest = origin;
    }

    /** The time of the next event. One that was published late takes the time of the one before it. */
    long next(long micros) {
        latest = Math.max(latest, origin + micros);
        return latest;
    }

    /** {@link #next} for each of the first {@code count}, in place. */
    @NotInlined
    void next(long[] micros, int count) {
        for (int i = 0; i < count; i++) {
            micros[i] = next(micros[i]);
        }
    }

    /** On the session's clock. A record from before this was published late. */
    long reachedNanos() {
        return (latest - origin) * 1000;
    }

    long time(long micros) {
        return origin + micros;
    }

    /** Follows a step of the wall clock, as after a suspend, and gives its size. 0 if there was none. */
    long follow(Session session) {
        long before = session.now() / 1000;
        long wall = System.currentTimeMillis() * 1000;
        long step = wall + setBack - time(before);
        if (Math.abs(step) < STEP_MICROS || session.now() / 1000 - before > STEP_MICROS / 2) {
            return 0;
        }
        long forward = Math.max(0, step - setBack);
        origin += forward;
        setBack -= step - forward;
        return step;
    }
}
