package io.pooltrace.analysis.findings;

import io.pooltrace.analysis.Load;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Evidence.AbandonedWaiters;
import io.pooltrace.recording.Summary.Window;
import io.pooltrace.recording.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tasks dropped with no exception. Whoever waits for such a task's future waits for ever. */
final class SilentDiscard implements Rule {
    static final String ID = "silent-discard";

    @Override
    public void examine(Subject pool, List<Draft> found) {
        boolean onlyStragglers = pool.total(Counter.REJECTED) == pool.total(Counter.REJECTED_AFTER_SHUTDOWN)
                && SubmitAfterShutdown.areStragglers(pool);
        List<Stretch> episodes = pool.total(Counter.DISCARDED) == 0
                ? List.of()
                : pool.episodes(window -> window.counts().get(Counter.DISCARDED) > 0);
        AbandonedWaiters discarded = waiters(pool, false);
        if (!episodes.isEmpty() && (!onlyStragglers || discarded != null)) {
            found.add(byPolicy(pool, episodes, discarded));
        }
        AbandonedWaiters drained = waiters(pool, true);
        if (drained != null) {
            found.add(byShutdownNow(pool, drained));
        }
    }

    private static @Nullable AbandonedWaiters waiters(Subject pool, boolean drained) {
        AbandonedWaiters latest = null;
        for (AbandonedWaiters waiters : pool.abandoned) {
            latest = waiters.threads() > 0 && waiters.drained() == drained ? waiters : latest;
        }
        return latest;
    }

    private static boolean stillWait(Subject pool, AbandonedWaiters waiters) {
        return Timed.last(pool.abandoned).time() == waiters.time();
    }

    private static Draft byPolicy(Subject pool, List<Stretch> episodes, @Nullable AbandonedWaiters waiters) {
        Stretch focus = pool.focus(episodes, episode -> episode.count(Counter.DISCARDED));
        Window all = focus.merged();
        String policy = all.settings().policy();
        long futures = pool.total(Counter.DISCARDED_FUTURES);
        boolean afterShutdown = Refusals.forRoom(all) == 0;
        Suspect suspect = Suspect.among(all.kinds(), Load::rejected);
        String what = pool.name() + " dropped " + (pool.total(Counter.LOST) > 0 ? "at least " : "")
                + Text.count(pool.total(Counter.DISCARDED), "task") + " with no exception"
                + (futures == 0 ? "" : ", and " + Text.count(futures, "future") + " will never complete");
        Draft draft = new Draft(ID, futures > 0 ? Severity.CRITICAL : Severity.WARNING, pool, what)
                .during(episodes, focus)
                .because(
                        afterShutdown
                                ? policy + " discards what is submitted after shutdown"
                                : policy
                                        + (policy.equals("DiscardOldestPolicy")
                                                ? " drops the oldest queued task"
                                                : " drops the new task")
                                        + " when the pool is full")
                .blame(Suspect.siteOf(suspect))
                .advice(
                        afterShutdown
                                ? "Stop the submitters before the pool, or use a handler that throws once the pool is shut down."
                                : "Use AbortPolicy or CallerRunsPolicy. If these tasks may be dropped, use a handler that counts them and cancels their futures.");
        draft.shareOf(suspect, "the rejections");
        if (waiters != null) {
            addWaiters(draft, waiters);
            draft.ongoing |= stillWait(pool, waiters);
        }
        return draft.under(all.settings())
                .explains(pool.id(), Saturated.ID, RejectedWhileIdle.ID, SubmitAfterShutdown.ID);
    }

    private static Draft byShutdownNow(Subject pool, AbandonedWaiters waiters) {
        Event.PoolChanged shutdown = pool.shutdown();
        boolean ongoing = stillWait(pool, waiters);
        Draft draft = new Draft(
                        ID,
                        Severity.CRITICAL,
                        pool,
                        pool.name() + " left " + Text.count(waiters.threads(), "thread")
                                + " waiting for a task that will never run")
                .during(
                        waiters.since(),
                        ongoing ? pool.run.end() : Timed.last(pool.abandoned).time(),
                        ongoing)
                .because("shutdownNow" + (shutdown == null ? "" : " in " + Phrases.place(shutdown.site()))
                        + " took it from the queue, and nobody cancelled its future")
                .evidence("shutdownNow returned " + Text.count(pool.total(Counter.DRAINED), "task") + ".")
                .advice(
                        "Cancel what shutdownNow returns: for each task that is a Future, call cancel(false). Or use shutdown and let the queue drain.");
        draft.variant = "shutdownNow";
        addWaiters(draft, waiters);
        return shutdown == null ? draft : draft.blame(shutdown.site());
    }

    private static void addWaiters(Draft draft, AbandonedWaiters waiters) {
        draft.evidence("Thread " + waiters.thread()
                        + (waiters.threads() > 1 ? " and " + Text.count(waiters.threads() - 1, "other") : "")
                        + " waited for a dropped task in " + Phrases.place(waiters.frame())
                        + (waiters.timed() ? ", with a timeout." : ", with no timeout."))
                .blame(waiters.frame(), waiters.stack());
    }
}
