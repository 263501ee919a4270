package io.pooltrace.analysis.whatif;

/**
 * Splits one task type's run times, taken in order of arrival, where their level shifts. Pools reject while tasks are
 * slow, so a rejected task must draw from its own spell: the whole recording would make it too quick. Levels are
 * compared as logarithms, and only a run of like values counts, so that a heavy tail alone starts no spell.
 */
final class Spells {
    /** The latest run times, which are held against the spell before they join it. */
    private static final int RECENT = 8;

    private static final double STANDARD_ERRORS = 4;

    /** About a fifth. */
    private static final double LEAST_SHIFT = 0.2;

    /** Added to each run time, since shifts among shorter ones are noise. */
    private static final long FLOOR_MICROS = 20;

    private final RunTimes runTimes;
    private final Column firstTasks = new Column();
    private final Column sampleNumbers = new Column();

    private final int[] recentTasks = new int[RECENT];
    private final long[] recentRuns = new long[RECENT];
    private final double[] recentLevels = new double[RECENT];
    private final Moments recent = new Moments();
    private int oldest;

    private Moments spell = new Moments();
    private Reservoir sample = new Reservoir();
    private int firstTask;
    private int position;

    private static final class Moments {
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

    Spells(RunTimes runTimes) {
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
        if (spell.count >= RECENT && recent.count == RECENT && hasShifted()) {
            double before = spell.mean();
            double after = recent.mean();
            while (Math.abs(recentLevels[oldest] - before) < Math.abs(recentLevels[oldest] - after)) {
                admitOldest();
            }
            closeSpell();
            firstTask = recentTasks[oldest];
        }
    }

    private boolean hasShifted() {
        double shift = Math.abs(recent.mean() - spell.mean());
        double variance = Math.max(spell.variance(), recent.variance()) * (1.0 / RECENT + 1.0 / spell.count);
        return shift > LEAST_SHIFT && shift * shift > STANDARD_ERRORS * STANDARD_ERRORS * variance;
    }

    private void admitOldest() {
        spell.add(recentLevels[oldest], 1);
        recent.add(recentLevels[oldest], -1);
        sample.add(recentRuns[oldest]);
        oldest = (oldest + 1) % RECENT;
    }

    private void closeSpell() {
        firstTasks.add(firstTask);
        sampleNumbers.add(runTimes.addSpell(sample));
        spell = new Moments();
        sample = new Reservoir();
    }

    /** The sample that a task is to draw from. Ask in order of arrival, after the last {@link #add}. */
    int sampleOf(int task) {
        if (recent.count > 0) {
            while (recent.count > 0) {
                admitOldest();
            }
            closeSpell();
        }
        while (position + 1 < firstTasks.size() && firstTasks.get(position + 1) <= task) {
            position++;
        }
        return (int) sampleNumbers.get(position);
    }
}
