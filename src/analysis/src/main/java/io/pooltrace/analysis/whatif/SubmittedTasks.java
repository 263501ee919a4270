package io.pooltrace.analysis.whatif;

import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Each submitted task's arrival and run time, joined by its id.  */
final class SubmittedTasks {
    static final int BYTES_A_TASK = 13;
    static final int ABSENT = TaskIndex.ABSENT;

    private static final int TYPES_A_CELL = 4;

    final CompactLongList gaps = new CompactLongList();

    /** Until a task's run time is known, its cell holds the complement of a sample's number, which is negative. */
    final CompactLongList runs = new CompactLongList();

    final RunTimes runTimes = new RunTimes();

    private final CompactLongList types = new CompactLongList();
    private TaskIndex ids = new TaskIndex();

    private long lastArrival;

    /** Pairs of index and start time. Those of finished tasks are cleared out when it is full. */
    private long[] starts = new long[1024];

    private int startsUsed;

    /**
     * @param drawn tasks with no run time of their own
     * @param untyped those of them of whose type none finished
     * @param stuck tasks still running at the end, after longer than any other took
     */
    record Guesses(long drawn, long untyped, long stuck) {}

    int size() {
        return gaps.size();
    }

    /** False if it has come before, as it does when a handler submits it again. */
    boolean arrived(long id, long time, TaskKind kind) {
        if (id == Task.NONE || ids.indexOf(id) != ABSENT) {
            return false;
        }
        int type = runTimes.typeOf(kind);
        setType(size(), type);
        ids.add(id);
        gaps.add(Math.max(0, time - lastArrival));
        runs.add(~type);

        lastArrival = Math.max(lastArrival, time);
        return true;
    }

    int indexOf(long id) {
        return ids.indexOf(id);
    }

    void started(int index, long time) {
        if (startsUsed == starts.length) {
            forgetFinished();
            if (startsUsed > starts.length / 2) {
                starts = Arrays.copyOf(starts, 2 * starts.length);
            }
        }
        starts[startsUsed++] = index;
        starts[startsUsed++] = time;
    }

    private void forgetFinished() {
        int kept = 0;
        for (int i = 0; i < startsUsed; i += 2) {
            if (runs.get((int) starts[i]) < 0) {
                starts[kept++] = starts[i];
                starts[kept++] = starts[i + 1];
            }
        }
        startsUsed = kept;
    }

    /** {@code typical} is false for a cancelled task, whose run time says nothing of its type. */
    void ran(int index, long micros, boolean typical) {
        if (typical) {
            runTimes.add(typeOf(index), micros);
        } else {
            setType(index, RunTimes.ANY_TYPE);
        }
        runs.set(index, micros);
    }

    /** Ends the joining. A task that is still running at {@code end} gets a run time of at least what it has taken. */
    Guesses complete(long end) {
        if (!runTimes.knows(RunTimes.ANY_TYPE)) {
            throw new Declined("none of its tasks ran to an end, so there are no run times to replay."
                    + " `pooltrace diagnose` says what they are waiting for");
        }
        // The phases need the room.
        ids = new TaskIndex();
        long drawn = 0;
        long untyped = 0;
        boolean[] lacking = new boolean[RunTimes.MOST_TYPES];
        for (int index = 0; index < size(); index++) {
            if (runs.get(index) < 0) {
                lacking[typeOf(index)] = true;
                untyped += runTimes.knows(typeOf(index)) ? 0 : 1;
                drawn++;
            }
        }
        if (drawn > 0) {
            pointToPhases(lacking);
        }
        long stuck = 0;
        for (int i = 0; i < startsUsed; i += 2) {
            int index = (int) starts[i];
            if (runs.get(index) < 0) {
                long soFar = end - starts[i + 1];
                runs.set(index, Math.max(soFar, runTimes.draw((int) ~runs.get(index), index)));
                stuck += soFar > runTimes.longest() ? 1 : 0;
            }
        }
        return new Guesses(drawn, untyped, stuck);
    }

    private void pointToPhases(boolean[] lacking) {
        @Nullable RunTimePhases[] byType = new RunTimePhases[RunTimes.MOST_TYPES];
        for (int index = 0; index < size(); index++) {
            int type = typeOf(index);
            if (type != RunTimes.ANY_TYPE && lacking[type] && runs.get(index) >= 0) {
                RunTimePhases phases = byType[type];
                if (phases == null) {
                    phases = new RunTimePhases(runTimes);
                    byType[type] = phases;
                }
                phases.add(index, runs.get(index));
            }
        }
        for (int index = 0; index < size(); index++) {
            RunTimePhases phases = runs.get(index) < 0 ? byType[typeOf(index)] : null;
            if (phases != null) {
                runs.set(index, ~phases.sampleOf(index));
            }
        }
    }

    private int typeOf(int index) {
        return (int) (types.get(index / TYPES_A_CELL) >> shift(index)) & (RunTimes.MOST_TYPES - 1);
    }

    private void setType(int index, long type) {
        int cell = index / TYPES_A_CELL;
        if (cell == types.size()) {
            types.add(0);
        }
        types.set(cell, types.get(cell) ^ ((typeOf(index) ^ type) << shift(index)));
    }

    private static int shift(int index) {
        return index % TYPES_A_CELL * RunTimes.TYPE_BITS;
    }
}
