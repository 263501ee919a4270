package io.pooltrace.analysis.findings;

import static io.pooltrace.analysis.findings.Subject.MILLISECOND;
import static io.pooltrace.analysis.findings.Subject.SECOND;

import io.pooltrace.analysis.Load;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Summary.CallerRuns;
import io.pooltrace.recording.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Overflow ran on a thread that others depend on. On a batch producer the same thing is healthy back-pressure. */
final class CallerRunsStall implements Rule {
    static final String ID = "caller-runs-stall";

    private static final long LONG_RUN = 50 * MILLISECOND;

    /** Many short runs count once they add up to this, and to {@link #NOTABLE_SHARE} of the time. */
    private static final long LONG_TOTAL = 250 * MILLISECOND;

    private static final double NOTABLE_SHARE = 0.05;

    /** A worker that hands over this many tasks for each of its own is feeding a batch. */
    private static final int BATCH = 5;

    /** Found in the names of such threads, in lower case and without punctuation. */
    private static final List<String> EVENT_LOOPS = List.of(
            "eventloop",
            "ioloop",
            "eventqueue",
            "eventthread",
            "reactor",
            "netty",
            "epoll",
            "kqueue",
            "selector",
            "poller",
            "acceptor",
            "iodispatcher",
            "javafxapplication",
            "workerelg",
            "nioserver",
            "nioclient",
            "httpdispatcher",
            "xnioio");

    @Override
    public void examine(Subject pool, List<Draft> found) {
        if (pool.total(Counter.RAN_ON_CALLER) == 0) {
            return;
        }
        Map<String, List<Stretch>> episodes = new LinkedHashMap<>();
        for (Stretch episode : pool.episodes(window -> !window.callerRuns().isEmpty())) {
            for (CallerRuns runs : episode.merged().callerRuns()) {
                if (isLong(runs, episode) && (isEventLoop(runs.threads()) || holdsUpPool(pool, runs, episode))) {
                    episodes.computeIfAbsent(runs.threads(), name -> new ArrayList<>())
                            .add(episode);
                }
            }
        }
        episodes.forEach((threads, stalls) -> found.add(describe(pool, threads, stalls)));
    }

    private static boolean isLong(CallerRuns runs, Stretch episode) {
        return runs.maxMicros() >= LONG_RUN || runs.micros() >= Math.max(LONG_TOTAL, NOTABLE_SHARE * episode.micros());
    }

    private static boolean isEventLoop(String threads) {
        String name = threads.toLowerCase(Locale.ROOT)
                .replace("-", "")
                .replace("_", "")
                .replace(".", "");
        return EVENT_LOOPS.stream().anyMatch(name::contains);
    }

    private static boolean holdsUpPool(Subject pool, CallerRuns runs, Stretch episode) {
        Subject host = runs.workerOf() == pool.id() ? null : pool.run.subject(runs.workerOf());
        if (host == null) {
            return false;
        }
        Stretch there = host.during(episode.start(), episode.end() + SECOND);
        long ownTasks = Math.max(
                there.count(Counter.COMPLETED),
                there.max(window -> window.peak().busy()));
        boolean feedsBatch = episode.count(Counter.SUBMITTED) >= BATCH * Math.max(1, ownTasks);
        boolean othersWait = there.max(window -> window.peak().depth()) > 0 && there.longestWait() >= LONG_RUN;
        return !feedsBatch || othersWait || there.count(Counter.REJECTED) > 0;
    }

    private static CallerRuns runsOn(String threads, Stretch episode) {
        return episode.merged().callerRuns().stream()
                .filter(runs -> runs.threads().equals(threads))
                .max(Comparator.comparingLong(CallerRuns::micros))
                .orElseThrow();
    }

    private static Draft describe(Subject pool, String threads, List<Stretch> episodes) {
        Stretch focus = pool.focus(episodes, episode -> runsOn(threads, episode).micros());
        CallerRuns runs = runsOn(threads, focus);
        Subject host = pool.run.subject(runs.workerOf());
        String victim =
                host == null || isEventLoop(threads) ? "the event loop " + threads : "workers of " + host.name();
        Suspect suspect = Suspect.among(focus.kinds(), Load::rejected);
        Draft draft = new Draft(
                        ID,
                        Severity.WARNING,
                        pool,
                        pool.name() + " held up " + victim + " for " + Text.duration(runs.micros()))
                .during(episodes, focus)
                .because("it was full, so " + Text.count(runs.tasks(), "task") + " ran on the submitting thread")
                .blame(Suspect.siteOf(suspect))
                .evidence("The longest of them kept that thread from its own work for "
                        + Text.duration(runs.maxMicros()) + ".")
                .advice("Do not use CallerRunsPolicy where this thread submits. Reject, and answer \"busy\"; or give "
                        + pool.name() + " more workers or queue.");
        if (host != null) {
            long waited = host.during(focus.start(), focus.end() + SECOND).longestWait();
            draft.evidence("Meanwhile tasks of " + host.name() + " waited up to " + Text.duration(waited) + ".")
                    .explainsBacklog(host.id())
                    .explains(host.id(), StuckTask.ID);
            draft.explains(pool.id(), SlowDownstreamPool.ID).series.add(host.id());
        } else {
            draft.caveat("That " + threads + " is an event loop is judged by its name.");
        }
        draft.shareOf(suspect, "the overflow");
        draft.variant = threads;
        return draft.under(focus.settings()).explains(pool.id(), Saturated.ID, RejectedWhileIdle.ID);
    }
}
