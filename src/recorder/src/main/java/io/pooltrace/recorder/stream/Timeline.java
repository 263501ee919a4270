package io.pooltrace.recorder.stream;

import io.pooltrace.capture.base.JvmClock;
import io.pooltrace.capture.probe.Session;
import io.pooltrace.recording.text.Text;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Maps {@link JvmClock} to the wall clock, and keeps the times in a recording from ever running backwards. */
final class Timeline {
    private static final long SECOND_MICROS = 1_000_000;
    private static final long STEP_MICROS = 2 * SECOND_MICROS;

    /** After a step back, times run slower by one part in this many until the wall clock has caught up. */
    private static final int SLOWING = 10;

    private final LongSupplier wallMillis;
    private long origin;
    private long floor;

    /** How far times are ahead of a wall clock that was set back. */
    private long ahead;

    private long reachedMicros;

    Timeline(Session session, LongSupplier wallMillis) {
        this.wallMillis = wallMillis;
        floor = session.originMillis * 1000;
        origin = floor - session.startMicros;
        reachedMicros = session.startMicros;
    }

    /** The time of an event. One that was published late takes the time up to which all had been read. */
    long time(long micros) {
        return Math.max(floor, origin + micros);
    }

    /** Up to when all has been read. */
    long reachedMicros() {
        return reachedMicros;
    }

    /** Call between slices. */
    void reach(long micros) {
        if (micros > reachedMicros) {
            floor = time(micros);
            long slowed = Math.min(ahead, (micros - reachedMicros) / SLOWING);
            ahead -= slowed;
            origin -= slowed;
            reachedMicros = micros;
        }
    }

    /** The next moment after {@code micros} at which times reach a whole second. While they run slower, only roughly. */
    long nextSecond(long micros) {
        long time = time(micros);
        long left = SECOND_MICROS - time % SECOND_MICROS;
        if (ahead > 0) {
            // A moment just short of the second stands for it, or ever shorter windows would follow.
            left = (left < SECOND_MICROS / 2 ? left + SECOND_MICROS : left) * SLOWING / (SLOWING - 1);
        }
        return time - origin + left;
    }

    /** Follows a step of the wall clock, as after a suspend. Gives what to say of it, or null if there was none. */
    @Nullable
    String followWallClock() {
        long before = JvmClock.micros();
        long step = wallMillis.getAsLong() * 1000 + ahead - (origin + before);
        if (Math.abs(step) < STEP_MICROS || JvmClock.micros() - before > STEP_MICROS / 2) {
            return null;
        }
        origin += Math.max(0, step - ahead);
        ahead = Math.max(0, ahead - step);
        String jump = "the system clock jumped " + Text.duration(Math.abs(step)) + (step > 0 ? " forward" : " back");
        return ahead == 0
                ? jump
                : jump + "; times cannot go back, so they are " + Text.duration(ahead)
                        + " ahead of it now and level with it in " + Text.duration(ahead * SLOWING);
    }
}
