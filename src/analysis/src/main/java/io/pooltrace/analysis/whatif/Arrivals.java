package io.pooltrace.analysis.whatif;

import java.util.SplittableRandom;

/**
 * A position in the tasks of a replay: the initial queue, and then the recorded ones, multiplied or thinned by the load. The
 * sequence is the same for one seed, so a queue need not store its tasks: a second cursor follows behind the first.
 */
final class Arrivals {
    /** An added task takes the run time of a recorded one this near, so that slow phases stay where they were. */
    private static final int NEIGHBOURS = 1024;

    /** A gap this many times the one before it is the pause after a burst, and the added tasks belong to the burst. */
    private static final int PAUSE = 20;

    private final CompactLongList initialQueue;
    private final CompactLongList gaps;
    private final CompactLongList runs;
    private final RunTimes runTimes;
    private final double load;
    private final long seed;

    /** Counts the tasks of the replay from 0. */
    int number = -1;

    long time;
    long runMicros;

    private int index = -1;
    private long recordedTime;
    private long copies;
    private long copy;

    Arrivals(Traffic traffic, double load, int seed) {
        initialQueue = traffic.initialQueue();
        gaps = traffic.gaps();
        runs = traffic.runs();
        runTimes = traffic.runTimes();
        this.load = load;
        this.seed = (long) seed << Integer.SIZE;
    }

    /** The initial queue keeps workers busy, but arrived before the span and so is in none of its figures. */
    boolean isCounted() {
        return index >= 0;
    }

    boolean next() {
        if (++number < initialQueue.size()) {
            runMicros = initialQueue.get(number);
            return true;
        }
        if (++copy < copies) {
            addCopy();
            return true;
        }
        do {
            if (++index >= gaps.size()) {
                return false;
            }
            recordedTime += gaps.get(index);
            copies = Math.round((index + 1) * load) - Math.round(index * load);
        } while (copies == 0);
        copy = 0;
        time = recordedTime;
        runMicros = runOf(index);
        return true;
    }

    private void addCopy() {
        long gap = index + 1 < gaps.size() ? gaps.get(index + 1) : 0;
        time = recordedTime + Math.min(gap, PAUSE * gaps.get(index)) * copy / copies;
        int choices = Math.min(NEIGHBOURS, runs.size());
        int first = Math.max(0, Math.min(index - choices / 2, runs.size() - choices));
        runMicros = runOf(first + new SplittableRandom(~(seed + number)).nextInt(choices));
    }

    private long runOf(int task) {
        long cell = runs.get(task);
        return cell >= 0 ? cell : runTimes.draw((int) ~cell, seed + number);
    }

    void moveTo(Arrivals other) {
        number = other.number;
        time = other.time;
        runMicros = other.runMicros;
        index = other.index;
        recordedTime = other.recordedTime;
        copies = other.copies;
        copy = other.copy;
    }
}
