package io.pooltrace.analysis.findings;

import io.pooltrace.analysis.RunHistory;
import io.pooltrace.analysis.Series;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The findings of a history.
 *
 * @param findings ongoing ones first, then the worst first; notes come last
 * @param healthy whether nothing is above a note and every rejection is accounted for
 * @param verdict one sentence on the whole
 * @param checked sentences on what was looked at, and what could not be
 */
public record Diagnosis(List<Finding> findings, boolean healthy, String verdict, List<String> checked) {
    /** Deeper causes come first: of two findings that could explain each other, the earlier does. */
    private static final List<Rule> RULES = List.of(
            new StarvationDeadlock(),
            new SilentDiscard(),
            new CallerRunsStall(),
            new CancelledBacklog(),
            new SlowDownstreamPool(),
            new ThreadExplosion(),
            new StuckTask(),
            new Saturated(),
            new RejectedWhileIdle(),
            new MaxNeverReached(),
            new QueueGrowing(),
            new LateSchedule(),
            new PeriodicTaskDied(),
            new SwallowedException(),
            new SubmitAfterShutdown(),
            new ThreadChurn());

    public static Diagnosis of(RunHistory history) {
        return of(history, history.series());
    }

    /** The findings that concern the chosen series, as cause or as victim. */
    public static Diagnosis of(RunHistory history, List<Series> chosen) {
        Facts run = new Facts(history);
        List<Draft> drafts = new ArrayList<>();
        for (Rule rule : RULES) {
            for (Subject pool : run.subjects()) {
                rule.examine(pool, drafts);
            }
        }
        PoolLeak.examine(run, drafts);
        BlocksExit.examine(run, drafts);

        Set<Integer> ids = chosen.stream().map(Series::id).collect(Collectors.toSet());
        List<Finding> findings = new ArrayList<>();
        for (Draft cause : Causes.of(drafts)) {
            // What was in force as the history began may have ended before it.
            if (concerns(cause, ids) && cause.until() >= history.start()) {
                qualify(cause);
                findings.add(cause.finish());
            }
        }
        Review review = new Review(run, chosen, drafts, findings);
        return new Diagnosis(List.copyOf(findings), review.isHealthy(), review.verdict(), review.checked());
    }

    private static boolean concerns(Draft draft, Set<Integer> series) {
        return !Collections.disjoint(draft.series, series)
                || draft.symptoms.stream().anyMatch(symptom -> concerns(symptom, series));
    }

    /** Adds what holds for any finding: the JVM's part in it, and the gaps in its evidence. */
    private static void qualify(Draft draft) {
        Subject pool = draft.pool;
        if (draft.timed) {
            new JvmPressure(pool.run, draft.focus.from(), draft.focus.to()).weigh(draft);
        }
        Settings now = pool.series.settings();
        // A resize cures only what came of too few workers, and only if it came last.
        Settings then = draft.timed && !draft.ongoing && draft.focus.to() >= draft.until() ? draft.settings : null;
        if (then != null && Stretch.isLarger(now, then)) {
            draft.advice("It has not recurred since the pool was resized to core " + now.core() + ", max "
                    + Text.limit(now.max()) + ". Make sure that the application starts with those settings.");
        }
        long lost = pool.during(draft.since(), draft.until()).count(Counter.LOST);
        if (lost > 0) {
            draft.caveat(
                    Text.count(lost, "event")
                            + " of this pool were lost in that time. Its counts of submitted, rejected and completed tasks are exact; all else comes from the events that were kept.");
        }
        if (pool.isShared() && !draft.id.equals(PoolLeak.ID)) {
            draft.caveat("The numbers add up "
                    + Text.count(pool.series.status().totals().get(Counter.POOLS_CREATED), "pool")
                    + " built by one line.");
        }
        if (pool.info().site() == null && pool.run.history.info().attached()) {
            draft.caveat("The pool was built before pooltrace attached, so its site and its earlier life are unknown.");
        }
    }
}
