package io.pooltrace.analysis.whatif;

/**
 * Splits one task type's run times, taken in order of arrival, where their level shifts. Pools reject while tasks are
 * slow, so a rejected task must draw from its own phase: the whole recording would make it too quick. Levels are
 * compared as logarithms, and only a run of like values counts, so that a heavy tail alone starts no phase.
 */
final class RunTimePhases {
    /** The latest run times, which are held against the phase before they join it. */
    private static final int RECENT = 8;

    private static final double STANDARD_ERRORS = 4;

    /** About a fifth. */
    private static final double LEAST_SHIFT = 0.2;

    /** Added to each run time, since shifts among shorter ones are noise. */
    private static final long FLOOR_MICROS = 20;

    private final RunTimes runTimes;
    private final CompactLongList firstTasks = new CompactLongList();
    private final CompactLongList sampleNumbers = new CompactLongList();

    private final int[] recentTasks = new int[RECENT];
    private final long[] recentRuns = new long[RECENT];
    private final double[] recentLevels = new double[RECENT];
    private final LevelStatistics recent = new LevelStatistics();
    private int oldest;

    private LevelStatistics phase = new LevelStatistics();
    private Reservoir sample = new Reservoir();
    private int firstTask;
    private int position;

    private static final class LevelStatistics {
        int count;
        double sum;
        double squares;

        void add(double level, int times) {
            count += times;
            sum += times * level;
            squares += times * level * level;
        }

        double mean() {
            return sum / count;
        }

        double variance() {
            return squares / count - mean() * mean();
        }
    }

    RunTimePhases(RunTimes runTimes) {
        this.runTimes = runTimes;
    }

    void add(int task, long runMicros) {
        if (recent.count == RECENT) {
            admitOldest();
        }
        int at = (oldest + recent.count) % RECENT;
        recentTasks[at] = task;
        recentRuns[at] = runMicros;
        recentLevels[at] = Math.log((double) (runMicros + FLOOR_MICROS));
        recent.add(recentLevels[at], 1);
        if (phase.count >= RECENT && recent.count == RECENT && hasShifted()) {
            double before = phase.mean();
            double after = recent.mean();
            while (Math.abs(recentLevels[oldest] - before) < Math.abs(recentLevels[oldest] - after)) {
                admitOldest();
            }
            closePhase();
            firstTask = recentTasks[oldest];
        }
    }

    private boolean hasShifted() {
        double shift = Math.abs(recent.mean() - phase.mean());
        double variance = Math.max(phase.variance(), recent.variance()) * (1.0 / RECENT + 1.0 / phase.count);
        return shift > LEAST_SHIFT && shift * shift > STANDARD_ERRORS * STANDARD_ERRORS * variance;
    }

    private void admitOldest() {
        phase.add(recentLevels[oldest], 1);
        recent.add(recentLevels[oldest], -1);
        sample.add(recentRuns[oldest]);
        oldest = (oldest + 1) % RECENT;
    }

    private void closePhase() {
        firstTasks.add(firstTask);
        sampleNumbers.add(runTimes.addPhase(sample));
        phase = new LevelStatistics();
        sample = new Reservoir();
    }

    /** The sample that a task is to draw from. Ask in order of arrival, after the last {@link #add}. */
    int sampleOf(int task) {
        if (recent.count > 0) {
            while (recent.count > 0) {
                admitOldest();
            }
            closePhase();
        }
        while (position + 1 < firstTasks.size() && firstTasks.get(position + 1) <= task) {
            position++;
        }
        return (int) sampleNumbers.get(position);
    }
}
