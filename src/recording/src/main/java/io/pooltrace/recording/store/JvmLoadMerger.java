package io.pooltrace.recording.store;

import io.pooltrace.recording.Event;
import io.pooltrace.recording.Evidence.JvmLoad;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Merges the JVM's load into the same periods as the windows of its time. */
final class JvmLoadMerger {
    private final Tiers tiers;
    private final WindowMerger.Output output;
    private @Nullable JvmLoad unfinished;

    JvmLoadMerger(Tiers tiers, WindowMerger.Output output) {
        this.tiers = tiers;
        this.output = output;
    }

    void add(JvmLoad load, boolean asItIs) throws IOException {
        JvmLoad earlier = unfinished;
        if (asItIs || tiers.tierOf(load) == Tiers.FINEST) {
            flush();
            output.write(load);
        } else if (earlier != null
                && tiers.tierOf(earlier) == tiers.tierOf(load)
                && tiers.periodOf(earlier) == tiers.periodOf(load)) {
            unfinished = merge(earlier, load);
        } else {
            flush();
            unfinished = load;
        }
    }

    void flush() throws IOException {
        if (unfinished != null) {
            output.write(unfinished);
            unfinished = null;
        }
    }

    private static JvmLoad merge(JvmLoad a, JvmLoad b) {
        return new JvmLoad(
                a.start(),
                b.time(),
                sum(a.gcPauses(), b.gcPauses()),
                sum(a.gcPauseMicros(), b.gcPauseMicros()),
                sum(a.cpuMicros(), b.cpuMicros()),
                b.processors(),
                a.periods() + b.periods(),
                a.throttledPeriods() + b.throttledPeriods(),
                a.throttledMicros() + b.throttledMicros());
    }

    private static long sum(long a, long b) {
        return a == Event.UNKNOWN ? b : b == Event.UNKNOWN ? a : a + b;
    }
}
