package io.pooltrace.analysis.findings;

import io.pooltrace.recording.Evidence.JvmLoad;
import io.pooltrace.recording.text.Text;
import java.util.List;

/** Asks whether the JVM, and not the application's code, made a pool slow. */
final class JvmPressure {
    /** From this share of the time, pauses or throttling are the first thing to fix. */
    private static final double BLAMED_SHARE = 0.25;

    /** Below this share they are ruled out. In between, they are blamed if that much would account for the finding. */
    private static final double NOTABLE_SHARE = 0.05;

    private static final double CPU_BOUND_SHARE = 0.9;

    private long micros;
    private long pauses;
    private long pauseMicros;
    private boolean pausesUnknown;
    private long cpuMicros;
    private long cpuOffered;
    private long periods;
    private long throttledPeriods;

    JvmPressure(HistoryByPool run, long from, long to) {
        List<JvmLoad> loads = run.loads;
        for (int i = TimeOrdered.upTo(loads, from);
                i < loads.size() && loads.get(i).start() < to;
                i++) {
            JvmLoad load = loads.get(i);
            long length = load.time() - load.start();
            micros += length;
            pauses += Math.max(0, load.gcPauses());
            pauseMicros += Math.max(0, load.gcPauseMicros());
            pausesUnknown |= load.gcPauseMicros() < 0;
            cpuMicros += Math.max(0, load.cpuMicros());
            cpuOffered += length * load.processors();
            periods += Math.max(0, load.periods());
            throttledPeriods += Math.max(0, load.throttledPeriods());
        }
    }

    /** Moves the blame to the JVM where it belongs there, and otherwise says that this was ruled out. */
    void weigh(FindingBuilder finding) {
        if (micros <= 0) {
            return;
        }
        if (pauseMicros >= Math.max(NOTABLE_SHARE, Math.min(BLAMED_SHARE, finding.shortfall)) * micros) {
            takeBlame(
                    finding,
                    "garbage collection stopped the JVM for " + Text.percent(pauseMicros, micros) + " of that time",
                    "Fix the pauses first: give the heap more room, or find what fills it.");
            finding.evidence(Text.count(pauses, "GC pause") + " took " + Text.duration(pauseMicros) + " of "
                    + Text.duration(micros) + ".");
        } else if (periods > 0 && throttledPeriods >= BLAMED_SHARE * periods) {
            takeBlame(
                    finding,
                    "the container ran out of CPU quota in " + Text.percent(throttledPeriods, periods)
                            + " of its periods",
                    "Raise the container's CPU limit first. More threads would only share the same quota.");
        } else if (cpuOffered > 0 && cpuMicros >= CPU_BOUND_SHARE * cpuOffered) {
            finding.evidence("The JVM used " + Text.percent(Math.min(cpuMicros, cpuOffered), cpuOffered)
                    + " of its processors, so more threads will not help.");
        } else if (pausesUnknown) {
            finding.evidence("GC pauses were not measured, since that takes the java.management module.");
        } else {
            boolean ruledOut = pauseMicros < NOTABLE_SHARE * micros && throttledPeriods <= NOTABLE_SHARE * periods;
            finding.evidence((ruledOut ? "The JVM is not the cause: " : "The JVM may have added to it: ")
                    + (pauseMicros == 0
                            ? "no GC pause"
                            : "GC pauses took " + Text.percent(pauseMicros, micros) + " of the time")
                    + (periods == 0
                            ? "."
                            : throttledPeriods == 0
                                    ? ", no CPU throttling."
                                    : ", " + Text.percent(throttledPeriods, periods) + " of CPU periods throttled."));
        }
    }

    private static void takeBlame(FindingBuilder finding, String cause, String advice) {
        if (finding.why != null) {
            finding.evidence("Seen from the pool, " + finding.why + ".");
        }
        finding.because(cause).blame(null, List.of()).advice(advice + " If the trouble remains: " + finding.advice);
    }
}
