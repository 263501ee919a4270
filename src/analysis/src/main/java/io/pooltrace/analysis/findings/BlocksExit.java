package io.pooltrace.analysis.findings;

import static io.pooltrace.analysis.findings.PoolHistory.MILLISECOND;
import static io.pooltrace.analysis.findings.PoolHistory.SECOND;

import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Evidence.AfterMain;
import io.pooltrace.recording.Evidence.LingeringPool;
import io.pooltrace.recording.text.Text;
import java.util.List;

/** The program's work is done, and only idle workers that are not daemons keep its JVM from exiting. */
final class BlocksExit {
    static final String ID = "blocks-exit";

    private static final long LINGERED = 1_500 * MILLISECOND;

    /** Workers that retire sooner than this delay the exit too little to matter. */
    private static final long SHORT_KEEP_ALIVE = 5 * SECOND;

    private BlocksExit() {}

    static void examine(HistoryByPool run, List<FindingBuilder> found) {
        AfterMain state = null;
        long until = 0;
        for (int i = 0; i < run.afterMain.size(); i++) {
            AfterMain next = run.afterMain.get(i);
            long end = i + 1 < run.afterMain.size() ? run.afterMain.get(i + 1).time() : run.end();
            if (isIdle(next) && end - next.since() >= LINGERED) {
                if (state != null && ranTasks(run, next, state.time(), next.time())) {
                    // Work still arrives, so this is a server whose listener is a daemon.
                    return;
                }
                state = next;
                until = end;
            }
        }
        if (state == null || ranTasks(run, state, state.time(), run.end())) {
            return;
        }
        for (LingeringPool lingering : state.pools()) {
            PoolHistory pool = run.pool(lingering.pool().series());
            if (pool != null
                    && (!lingering.timesOut() || pool.series.settings().keepAliveMicros() > SHORT_KEEP_ALIVE)) {
                found.add(describe(pool, lingering, state.since(), until));
            }
        }
    }

    private static boolean isIdle(AfterMain state) {
        return !state.pools().isEmpty()
                && state.otherThreads().isEmpty()
                && state.pools().stream().allMatch(pool -> pool.pending() == 0);
    }

    private static boolean ranTasks(HistoryByPool run, AfterMain state, long from, long to) {
        return state.pools().stream()
                .map(lingering -> run.pool(lingering.pool().series()))
                .anyMatch(pool -> pool != null && pool.during(from + SECOND, to).count(Counter.SUBMITTED) > 0);
    }

    private static FindingBuilder describe(PoolHistory pool, LingeringPool lingering, long since, long until) {
        boolean ongoing = until >= pool.run.end();
        return new FindingBuilder(
                        ID,
                        Severity.WARNING,
                        pool,
                        pool.name() + (ongoing ? " has kept" : " kept") + " the JVM up for "
                                + Text.duration(until - since) + " after main ended")
                .during(since, until, ongoing)
                .because("it was never shut down, and its "
                        + (lingering.workers() == 1
                                ? "idle worker is not a daemon"
                                : Text.count(lingering.workers()) + " idle workers are not daemons"))
                .blame(pool.info().site())
                .evidence("No task is running or queued, and no other thread keeps the JVM alive.")
                .evidence(
                        lingering.timesOut()
                                ? "The workers retire only after their keep-alive of "
                                        + Text.duration(pool.series.settings().keepAliveMicros()) + "."
                                : "Core workers never retire, so the JVM will not exit by itself.")
                .advice(
                        "Call shutdown() when the work is done, in a finally block. A shutdown hook is too late: it runs only once the JVM is exiting.");
    }
}
