package io.pooltrace.recording;

import org.jspecify.annotations.Nullable;

/**
 * One submission.
 *
 * @param id counts from 1 in a run, over all pools; {@link #NONE} if a worker took a task that cannot be matched
 * @param parent the task that the submitting thread was running, or {@link #NONE}; only the events of the submission
 *     itself carry it
 */
public record Task(
        long id, long parent, TaskKind kind, @Nullable String trace) {
    public static final long NONE = 0;
}
