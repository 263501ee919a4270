package io.pooltrace.analysis.whatif;

import io.pooltrace.recording.Task;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Looks for submitters that wait for their results. Nothing records such a wait, so it is told from timing: a thread
 * that spends most of its time between a submission and that task's end and then submits again at once, or a task that
 * ends only after the task it submitted.
 */
final class Submitters {
    private static final int MOST_THREADS = 4096;
    private static final int SLOT_BITS = 12;
    private static final int SLOTS = 1 << SLOT_BITS;
    private static final int FEWEST_CASES = 3;

    /** "At once" is within this and a twentieth of the time that the task took. */
    private static final long PROMPT_MICROS = 200;

    private static final long PENDING = -1;

    private static final class Submitter {
        long firstTime;
        long tasks;
        long task;
        long parent;
        long submitTime;
        long endTime = PENDING;
        long promptReturns;
        long waitedMicros;

        /** The task before the latest, if it had not ended by then. */
        long earlierTask;

        long earlierSubmitTime;

        void cameBack(long tookMicros, long apartMicros) {
            if (apartMicros <= Math.min(tookMicros / 2, PROMPT_MICROS + tookMicros / 20)) {
                promptReturns++;
                waitedMicros += tookMicros;
            }
        }
    }

    private final Map<String, Submitter> byName = new HashMap<>();

    // Each thread's latest task, and the task that submitted it, by a hash of their ids.
    private final @Nullable Submitter[] byTask = new Submitter[SLOTS];
    private final @Nullable Submitter[] byParent = new Submitter[SLOTS];

    private @Nullable Submitter latest;
    private long latestEnd;
    private long parentsEnded;
    private long parentsThatWaited;

    void submitted(String thread, long task, long parent, long time) {
        Submitter submitter = byName.get(thread);
        if (submitter == null) {
            if (byName.size() == MOST_THREADS) {
                return;
            }
            submitter = new Submitter();
            submitter.firstTime = time;
            byName.put(thread, submitter);
        } else if (submitter.endTime != PENDING) {
            // The last task of a batch need not be the last to end.
            long end = submitter == latest ? latestEnd : submitter.endTime;
            submitter.cameBack(end - submitter.submitTime, time - end);
        } else {
            submitter.earlierTask = submitter.task;
            submitter.earlierSubmitTime = submitter.submitTime;
        }
        submitter.tasks++;
        submitter.task = task;
        submitter.parent = parent;
        submitter.submitTime = time;
        submitter.endTime = PENDING;
        byTask[slot(task)] = submitter;
        if (parent != Task.NONE) {
            byParent[slot(parent)] = submitter;
        }
        latest = submitter;
    }

    /** A task of the pool ended. */
    void ended(long task, long time) {
        latestEnd = time;
        Submitter submitter = byTask[slot(task)];
        if (submitter != null && submitter.task == task) {
            submitter.endTime = time;
        } else if (submitter != null && submitter.earlierTask == task && time - submitter.submitTime <= PROMPT_MICROS) {
            // A future wakes its waiter just before its task is over, so the next submission can come first.
            submitter.cameBack(submitter.submitTime - submitter.earlierSubmitTime, time - submitter.submitTime);
        }
    }

    /** A task of any pool ended. */
    void parentEnded(long task) {
        Submitter submitter = byParent[slot(task)];
        if (submitter != null && submitter.parent == task && task != Task.NONE) {
            parentsEnded++;
            parentsThatWaited += submitter.endTime != PENDING ? 1 : 0;
        }
    }

    private static int slot(long task) {
        return TaskIndex.hash(task, SLOT_BITS);
    }

    /** Whether a good part of the {@code tasks} came from submitters that wait. */
    boolean waitForResults(long tasks) {
        long fromWaiters =
                parentsThatWaited >= FEWEST_CASES && 3 * parentsThatWaited >= parentsEnded ? parentsEnded : 0;
        for (Submitter each : byName.values()) {
            if (each.promptReturns >= FEWEST_CASES && 3 * each.waitedMicros >= each.submitTime - each.firstTime) {
                fromWaiters += each.tasks;
            }
        }
        return 4 * fromWaiters >= tasks;
    }
}
