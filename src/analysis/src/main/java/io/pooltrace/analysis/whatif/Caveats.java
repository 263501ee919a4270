package io.pooltrace.analysis.whatif;

import io.pooltrace.recording.Order;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Says where a replay may differ from life, the serious points first. */
final class Caveats {
    /** What reading the events brought to light. */
    record Seen(
            SubmittedTasks.Guesses guesses,
            boolean submittersWait,
            long sparedByStalls,
            long nested,
            long ranOnCaller,
            long afterShutdown,
            long noThread,
            long removed,
            long neverStarted,
            boolean incomplete) {}

    private final Traffic traffic;
    private final Seen seen;
    private final List<Caveat> all = new ArrayList<>();

    private Caveats(Traffic traffic, Seen seen) {
        this.traffic = traffic;
        this.seen = seen;
    }

    static List<Caveat> of(Traffic traffic, CpuUse cpu, Seen seen, Proposal proposal, List<Figures> draws) {
        Figures predicted = Predictor.middle(draws);
        Caveats caveats = new Caveats(traffic, seen);
        caveats.processors(cpu);
        caveats.arrivals(predicted);
        caveats.settings(proposal);
        caveats.runTimes();
        caveats.chance(draws, predicted);
        caveats.leftOut();
        return Order.sorted(caveats.all, Comparator.comparing(caveat -> !caveat.serious()));
    }

    private void warn(String id, String text) {
        all.add(new Caveat(id, true, text));
    }

    private void note(String id, String text) {
        all.add(new Caveat(id, false, text));
    }

    private void processors(CpuUse cpu) {
        String processors = Text.count(cpu.processors(), "processor");
        if (cpu.tasksCompute()) {
            int useful = cpu.usefulThreads(traffic.recorded().peakThreads());
            warn(
                    "cpu-bound",
                    "The tasks are CPU-bound and the JVM has " + processors + ", so more threads than that"
                            + " cannot help. Beyond " + Text.count(useful, "running task")
                            + " the replay slows each one down:"
                            + " they wait less and run longer."
                            + (useful > cpu.processors()
                                    ? " With fewer threads, each would run faster than it assumes."
                                    : ""));
        } else if (cpu.exhausted()) {
            warn(
                    "cpu-exhausted",
                    "The JVM had no CPU to spare on its " + processors + ". More threads or more load"
                            + " would make tasks run longer than the replay assumes.");
        }
    }

    private void arrivals(Figures predicted) {
        boolean callerRuns = seen.ranOnCaller() > 0
                || (predicted.rejected() > 0 && traffic.lastSettings().policy().equals("CallerRunsPolicy"));
        if (callerRuns || traffic.mechanics().overflow() == Traffic.Overflow.WAITS) {
            warn(
                    "submitters-held",
                    (callerRuns
                                    ? "A rejected task runs on its submitter"
                                    : "A rejected task holds its" + " submitter until there is room")
                            + ", which delays the next ones. With fewer rejections than"
                            + " recorded, tasks would arrive faster than in the replay, and with more, slower.");
        }
        if (seen.submittersWait()) {
            warn(
                    "closed-loop",
                    "Submitters seem to wait for results before they submit more, so arrivals would change"
                            + " with the settings: a faster pool would get more tasks, and a slower one fewer. The replay keeps"
                            + " the recorded arrivals.");
        } else if (traffic.mechanics().queue() == QueueKind.GROW_FIRST) {
            note(
                    "clients-unseen",
                    "Clients that wait for one response before they send the next request would send"
                            + " more to a faster pool. The replay keeps the recorded arrivals.");
        }
        if (10 * seen.nested() >= traffic.recorded().submitted()) {
            warn(
                    "nested-tasks",
                    "The pool's own tasks submitted " + Text.count(seen.nested(), "task") + " to it. Their"
                            + " arrivals would move with the settings, and if their parents wait for them, too few threads can"
                            + " deadlock. The replay shows neither.");
        }
    }

    private void settings(Proposal proposal) {
        Sizing sizing = traffic.sizing(proposal);
        Sizing recorded = traffic.sizing(Proposal.AS_RECORDED);
        if (proposal.max() == null && sizing.max() != recorded.max()) {
            note("max-raised", "Max is raised to " + sizing.max() + " too, since it cannot be below core.");
        } else if (proposal.core() == null && sizing.core() != recorded.core()) {
            note("core-lowered", "Core is lowered to " + sizing.core() + " too, since it cannot be above max.");
        }
        if (sizing.queue() == PoolInfo.UNBOUNDED
                && sizing.max() > Math.max(1, sizing.core())
                && traffic.mechanics().queue() == QueueKind.PLAIN) {
            note(
                    "max-unused",
                    "Max has no effect: a pool grows past core only when its queue is full, and this queue"
                            + " is unbounded. Raise --core, or bound --queue.");
        }
        boolean resized = false;
        Settings before = traffic.firstSettings();
        for (Traffic.Change change : traffic.changes()) {
            resized |=
                    change.time() > traffic.gaps().get(0) && !change.settings().equals(before);
            before = change.settings();
        }
        if (resized) {
            note(
                    "resized",
                    "The pool's settings changed during the recording, and the last ones are shown. Those that"
                            + " the question sets hold throughout; the others change as they did.");
        }
    }

    private void runTimes() {
        SubmittedTasks.Guesses guesses = seen.guesses();
        if (guesses.stuck() > 0) {
            warn(
                    "unfinished",
                    Text.count(guesses.stuck(), "task") + " had not finished at the end, after running longer"
                            + " than any other. The replay gives each only the time it had taken by then.");
        }
        // Fewer do not reach the p99.
        if (100 * seen.sparedByStalls() >= traffic.recorded().submitted()) {
            warn(
                    "stalled-together",
                    "All workers were held up and then ended together, as when tasks wait for one lock or server. "
                            + Text.count(seen.sparedByStalls(), "queued task")
                            + " ran quickly after that. With an earlier start they might have been held up too, so"
                            + " the pool may need more threads than the replay does.");
        }
        if (guesses.untyped() > 0) {
            warn(
                    "unknown-type",
                    "For " + Text.count(guesses.untyped(), "task") + ", none of the same type ever"
                            + " finished, so run times are drawn from the other types.");
        }
        if (guesses.drawn() > 0) {
            note(
                    "drawn-run-times",
                    "No run time was recorded for " + Text.count(guesses.drawn(), "task") + " ("
                            + Text.percent(guesses.drawn(), traffic.recorded().submitted())
                            + "), rejected, unfinished or not matched. Each is drawn from tasks of its type at that time.");
        }
    }

    private void chance(List<Figures> draws, Figures predicted) {
        if (!draws.stream().allMatch(draw -> draw.hasWaitsCloseTo(predicted))) {
            LongSummaryStatistics p99 = draws.stream().mapToLong(Figures::p99).summaryStatistics();
            warn(
                    "by-chance",
                    "The p99 wait depends on which run times are drawn: " + draws.size() + " replays gave from "
                            + Text.duration(p99.getMin()) + " to " + Text.duration(p99.getMax())
                            + ". A longer recording, or one with fewer rejections, narrows that.");
        }
    }

    private void leftOut() {
        if (seen.noThread() > 0) {
            warn(
                    "no-thread",
                    "No thread could be started for " + Text.count(seen.noThread(), "rejected task")
                            + ". In the replay a thread always starts.");
        }
        if (seen.neverStarted() > 0) {
            note(
                    "still-queued",
                    Text.count(seen.neverStarted(), "task") + " had not started at the end. Only the"
                            + " prediction includes their waits.");
        }
        if (seen.afterShutdown() > 0) {
            note(
                    "after-shutdown",
                    "Left out: " + Text.count(seen.afterShutdown(), "task")
                            + " rejected after shutdown, which no setting changes.");
        }
        if (seen.removed() > 0) {
            note(
                    "removed",
                    "The application took " + Text.count(seen.removed(), "task") + " out of the queue. In the"
                            + " replay every task keeps its place until its turn.");
        }
        if (seen.incomplete()) {
            note("incomplete", "A few tasks are missing from the recording or could not be matched.");
        }
    }
}
