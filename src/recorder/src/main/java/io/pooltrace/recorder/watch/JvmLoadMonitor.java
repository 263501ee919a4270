package io.pooltrace.recorder.watch;

import io.pooltrace.recording.Event;
import io.pooltrace.recording.Evidence.JvmLoad;
import io.pooltrace.recording.RunInfo;
import io.pooltrace.recording.Summary;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Records GC pauses, CPU time and throttling while any pool is active. */
final class JvmLoadMonitor implements Monitor {
    /** While pools are idle the counters are read this often, so that the first busy second has a recent start. */
    private static final long IDLE_READING_MICROS = 10 * Pace.SECOND;

    private final RunInfo run;
    private @Nullable Management management;
    private @Nullable CpuQuota quota;

    /** The counters at the last reading, each since its own beginning. */
    private @Nullable JvmLoad totals;

    JvmLoadMonitor(RunInfo run) {
        this.run = run;
    }

    @Override
    public void tick(Tick tick, Reports reports) {
        boolean active = false;
        for (Summary summary : tick.fresh()) {
            active |= summary instanceof Summary.Window || summary instanceof Summary.PoolStatus;
        }
        JvmLoad before = totals;
        if (before == null) {
            if (active && !tick.last()) {
                begin(tick, reports);
            }
        } else if (active ? tick.time() > before.time() : tick.time() - before.time() >= IDLE_READING_MICROS) {
            JvmLoad now = read(tick.time());
            totals = now;
            if (active) {
                reports.summary(between(before, now));
            }
        }
    }

    private void begin(Tick tick, Reports reports) {
        management = Stacks.hasManagement() ? new Management() : null;
        quota = CpuQuota.find(Path.of("/"));
        JvmLoad now = read(tick.time());
        totals = now;
        if (!run.attached()) {
            // The JVM's own counters began with the run. The container's are older.
            JvmLoad atStart = new JvmLoad(
                    0, run.start(), 0, 0, 0, 0, now.periods(), now.throttledPeriods(), now.throttledMicros());
            reports.summary(between(atStart, now));
        }
    }

    private JvmLoad read(long time) {
        CpuQuota.Reading container = quota == null ? CpuQuota.Reading.NONE : quota.read();
        return new JvmLoad(
                0,
                time,
                management == null ? Event.UNKNOWN : management.gcPauses(),
                management == null ? Event.UNKNOWN : management.gcPauseMicros(),
                management == null ? Event.UNKNOWN : management.cpuMicros(),
                run.processors(),
                container.periods(),
                container.throttledPeriods(),
                container.throttledMicros());
    }

    private static JvmLoad between(JvmLoad before, JvmLoad now) {
        boolean limited = before.periods() > 0 && now.periods() >= before.periods();
        return new JvmLoad(
                before.time(),
                now.time(),
                rise(before.gcPauses(), now.gcPauses()),
                rise(before.gcPauseMicros(), now.gcPauseMicros()),
                rise(before.cpuMicros(), now.cpuMicros()),
                now.processors(),
                limited ? now.periods() - before.periods() : 0,
                limited ? now.throttledPeriods() - before.throttledPeriods() : 0,
                limited ? now.throttledMicros() - before.throttledMicros() : 0);
    }

    private static long rise(long before, long now) {
        return before < 0 || now < 0 ? Event.UNKNOWN : now - before;
    }
}
