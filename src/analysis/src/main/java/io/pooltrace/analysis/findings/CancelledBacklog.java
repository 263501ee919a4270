package io.pooltrace.analysis.findings;

import static io.pooltrace.analysis.findings.PoolHistory.SECOND;

import io.pooltrace.capture.model.Trait;
import io.pooltrace.recording.Evidence.CancelledTasks;
import io.pooltrace.recording.text.Text;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Cancelling a future does not take it out of the queue. It stays until it is due, or until a worker reaches it. */
final class CancelledBacklog implements Rule {
    static final String ID = "cancelled-backlog";

    /** In a bounded queue, half its capacity is enough. */
    private static final long MANY = 500;

    @Override
    public void examine(PoolHistory pool, List<FindingBuilder> found) {
        List<CancelledTasks> full =
                pool.cancelled.stream().filter(seen -> isFull(pool, seen)).toList();
        if (full.isEmpty()) {
            return;
        }
        CancelledTasks worst = Collections.max(full, Comparator.comparingLong(CancelledBacklog::estimate));
        int next = TimeOrdered.upTo(pool.cancelled, TimeOrdered.last(full).time());
        boolean last = next == pool.cancelled.size();
        boolean exact = worst.inspected() >= worst.depth();
        HeaviestTasks heaviest =
                HeaviestTasks.among(pool.whole().kinds(), load -> load.submitted() - load.rejected() - load.finished());
        String what = (!exact
                        ? "About " + Text.count(estimate(worst)) + " of the "
                        : worst.cancelled() < worst.depth() ? Text.count(worst.cancelled()) + " of the " : "All ")
                + Text.count(worst.depth(), "task") + " queued in " + pool.name() + " were already cancelled";
        FindingBuilder finding = new FindingBuilder(ID, Severity.WARNING, pool, what)
                .during(
                        full.get(0).time() - SECOND,
                        last ? pool.run.end() : pool.cancelled.get(next).time(),
                        last && pool.series.gauges().depth() > 0)
                .because(
                        pool.has(Trait.DELAYED)
                                ? "a cancelled task stays in the queue until it would have been due"
                                : "a cancelled task keeps its place until a worker reaches it")
                .blame(HeaviestTasks.siteOf(heaviest))
                .evidence(Text.count(worst.cancelled()) + " of the " + Text.count(worst.inspected())
                        + " that were inspected at " + pool.run.moment(worst.time()) + " were cancelled.")
                .advice(
                        pool.has(Trait.DELAYED)
                                ? "Call setRemoveOnCancelPolicy(true) on the scheduler."
                                : "After cancelling a future, pass it to the pool's remove; or call purge from time to time.");
        finding.shareOf(heaviest, "the tasks that have not run");
        found.add(finding.explains(pool.id(), Saturated.ID, QueueGrowing.ID));
    }

    private static long estimate(CancelledTasks seen) {
        return (long) seen.depth() * seen.cancelled() / Math.max(1, seen.inspected());
    }

    private static boolean isFull(PoolHistory pool, CancelledTasks seen) {
        long many = pool.capacity() > 0 ? Math.min(MANY, pool.capacity() / 2) : MANY;
        return 2 * seen.cancelled() >= seen.inspected() && estimate(seen) >= Math.max(1, many);
    }
}
