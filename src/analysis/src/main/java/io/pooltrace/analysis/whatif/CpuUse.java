package io.pooltrace.analysis.whatif;

import io.pooltrace.analysis.RunHistory;
import io.pooltrace.analysis.Series;
import io.pooltrace.recording.Evidence.JvmLoad;
import io.pooltrace.recording.Evidence.WaitKind;
import io.pooltrace.recording.Evidence.WorkerGroup;
import io.pooltrace.recording.Evidence.WorkerSample;
import io.pooltrace.recording.Summary.Window;
import java.util.List;

/**
 * Whether processors, not threads, limit a pool.
 *
 * @param tasksCompute whether its tasks spend their time on a processor
 * @param exhausted whether the JVM had no CPU to spare while the pool worked, whoever used it
 */
record CpuUse(int processors, boolean tasksCompute, boolean exhausted) {
    private static final double SOME = 0.1;
    private static final double MOSTLY = 0.75;
    private static final double ALL = 0.9;

    /** Over less, the CPU time of a JVM says more about its start-up than about its tasks. */
    private static final long SHORTEST_MICROS = 2_000_000;

    static CpuUse of(RunHistory history, Series series) {
        int processors = history.info().processors();
        List<Window> windows = series.windows();
        double busy = 0;
        double cpu = 0;
        double elapsed = 0;
        double exhausted = 0;
        int first = 0;
        for (JvmLoad load : history.all(JvmLoad.class)) {
            while (first < windows.size() && windows.get(first).time() <= load.start()) {
                first++;
            }
            double busyMeanwhile = busyDuring(load, windows.subList(first, windows.size()));
            if (load.cpuMicros() >= 0 && busyMeanwhile > 0) {
                long length = load.time() - load.start();
                processors = load.processors() > 0 ? load.processors() : processors;
                boolean full = load.cpuMicros() >= ALL * processors * length
                        || (load.periods() > 0 && 2 * load.throttledPeriods() >= load.periods());
                busy += busyMeanwhile;
                cpu += Math.min(busyMeanwhile, (double) load.cpuMicros());
                elapsed += (double) length;
                exhausted += full ? busyMeanwhile : 0;
            }
        }
        boolean measured = Math.min(elapsed, busy) >= SHORTEST_MICROS;
        double sampled = computingShare(history, series);
        // A few samples can catch workers between their waits by chance.
        boolean plausible = cpu >= SOME * Math.min(busy, processors * elapsed);
        boolean computes = Double.isNaN(sampled) ? measured && cpu >= ALL * busy : sampled >= MOSTLY && plausible;
        return new CpuUse(Math.max(1, processors), computes, measured && exhausted >= MOSTLY * busy);
    }

    private static double busyDuring(JvmLoad load, List<Window> windows) {
        double busy = 0;
        for (Window window : windows) {
            if (window.start() >= load.time()) {
                break;
            }
            long overlap = Math.min(window.time(), load.time()) - Math.max(window.start(), load.start());
            busy += (double) window.busyMicros() * overlap / Math.max(1, window.time() - window.start());
        }
        return busy;
    }

    /** Of the busy workers that the watchdog looked at; not a number if there were none. */
    private static double computingShare(RunHistory history, Series series) {
        double computing = 0;
        double seen = 0;
        for (WorkerSample sample : history.all(WorkerSample.class)) {
            if (sample.pool().series() == series.id()) {
                for (WorkerGroup group : sample.groups()) {
                    // Workers that share too few processors get a small part of one each, but never wait for anything.
                    boolean computes = group.waits().kind() == WaitKind.NONE || group.cpuPercent() >= 100 * MOSTLY;
                    computing += computes ? group.workers() : 0;
                    seen += group.workers();
                }
            }
        }
        return computing / seen;
    }

    /** How many tasks can run at their recorded speed. Those of {@code peakThreads} already shared the processors. */
    int usefulThreads(int peakThreads) {
        return tasksCompute ? Math.max(processors, peakThreads) : Integer.MAX_VALUE;
    }
}
