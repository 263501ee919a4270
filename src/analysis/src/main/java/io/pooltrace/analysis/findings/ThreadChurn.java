package io.pooltrace.analysis.findings;

import static io.pooltrace.analysis.findings.PoolHistory.SECOND;

import io.pooltrace.analysis.TaskLoad;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Counts;
import io.pooltrace.recording.Summary.Window;
import io.pooltrace.recording.text.Text;
import java.util.List;

/** Workers keep ending and being started again, so the pool saves nothing. */
final class ThreadChurn implements Rule {
    static final String ID = "thread-churn";

    private static final double LEAST_A_SECOND = 2;
    private static final long LEAST_RESTARTS = 15;

    /** One swell and ebb is what a keep-alive is for. The whole crew must have been replaced this often. */
    private static final int LEAST_GENERATIONS = 3;

    @Override
    public void examine(PoolHistory pool, List<FindingBuilder> found) {
        if (pool.isShared() || pool.total(Counter.IDLE_EXITS) + pool.total(Counter.OTHER_EXITS) < LEAST_RESTARTS) {
            return;
        }
        List<WindowRange> episodes = pool.episodes(window -> exits(window) > 0);
        episodes.removeIf(episode -> !churns(episode));
        if (episodes.isEmpty()) {
            return;
        }
        WindowRange focus = pool.focus(episodes, ThreadChurn::restarts);
        Window all = focus.merged();
        boolean byFailure = 2 * focus.count(Counter.IDLE_EXITS) < focus.sum(ThreadChurn::exits);
        String what =
                pool.name() + " started " + Text.count(starts(focus), "thread") + " in " + Text.duration(focus.micros())
                        + " but never had more than " + Text.count(all.peak().workers());
        FindingBuilder finding = new FindingBuilder(ID, Severity.WARNING, pool, what)
                .during(episodes, focus)
                .evidence(Text.count(focus.sum(ThreadChurn::exits), "thread")
                        + " ended in that time, in which the pool ran "
                        + Text.count(focus.count(Counter.COMPLETED), "task") + ".");
        if (byFailure) {
            HeaviestTasks heaviest = HeaviestTasks.among(all.kinds(), TaskLoad::failed);
            finding.because((heaviest == null ? "tasks" : heaviest.tasks())
                            + " throw, and each exception ends a worker")
                    .blame(HeaviestTasks.siteOf(heaviest))
                    .advice(
                            "Catch the exception inside the task. `pooltrace log --event task-finished` shows which it is.");
        } else {
            finding.because("its keep-alive of " + Text.duration(all.settings().keepAliveMicros())
                            + " ends them just before they are needed again")
                    .blame(pool.info().site())
                    .advice(
                            "Make the keep-alive longer than the gaps between tasks (60s is usual), or keep core threads."
                                    + Phrases.tryWhatIf(pool, "--keep-alive 60s"));
        }
        found.add(finding.under(all.settings()));
    }

    private static long exits(Window window) {
        Counts counts = window.counts();
        return counts.get(Counter.IDLE_EXITS) + Math.min(counts.get(Counter.OTHER_EXITS), counts.get(Counter.FAILED));
    }

    private static long starts(WindowRange episode) {
        return episode.count(Counter.CORE_THREADS_CREATED) + episode.count(Counter.NON_CORE_THREADS_CREATED);
    }

    private static long restarts(WindowRange episode) {
        return Math.min(starts(episode), episode.sum(ThreadChurn::exits));
    }

    private static boolean churns(WindowRange episode) {
        long restarts = restarts(episode);
        return restarts >= LEAST_RESTARTS
                && restarts >= LEAST_A_SECOND * episode.micros() / SECOND
                && restarts
                        >= LEAST_GENERATIONS
                                * episode.max(window -> window.peak().workers());
    }
}
