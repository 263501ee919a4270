package io.pooltrace.analysis.whatif;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tasks whose start was recorded before their submission, because the submitter stalled in between. */
final class EarlyStarts {
    /** Each takes a stalled thread. Past this many, the oldest are tasks whose submissions were lost. */
    private static final int MOST = 4096;

    /** For each, whether it has ended too. */
    private final Map<Long, Boolean> awaited = new LinkedHashMap<>();

    private long unclaimed;

    void started(long task) {
        if (awaited.size() == MOST) {
            awaited.remove(awaited.keySet().iterator().next());
        }
        awaited.put(task, false);
        unclaimed++;
    }

    void ended(long task) {
        if (!awaited.isEmpty()) {
            awaited.replace(task, true);
        }
    }

    /** For a submission: whether its task has ended, or null if it is not one of these. */
    @Nullable
    Boolean claim(long task) {
        Boolean ended = awaited.isEmpty() ? null : awaited.remove(task);
        unclaimed -= ended == null ? 0 : 1;
        return ended;
    }

    /** How many have had no submission. */
    long unclaimed() {
        return unclaimed;
    }
}
