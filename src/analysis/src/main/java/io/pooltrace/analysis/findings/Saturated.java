package io.pooltrace.analysis.findings;

import static io.pooltrace.analysis.findings.Subject.MILLISECOND;
import static io.pooltrace.analysis.findings.Subject.SECOND;

import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Summary.Window;
import io.pooltrace.recording.text.Text;
import java.util.List;

/** Rejections with every worker busy. Tomcat never rejects, so there it is requests that wait for its last thread. */
final class Saturated implements Rule {
    static final String ID = "saturated";

    // Critical takes all three, so that one small burst wakes nobody.
    private static final long CRITICAL_TASKS = 50;
    private static final double CRITICAL_SHARE = 0.05;
    private static final long CRITICAL_MICROS = 3 * SECOND;

    private static final long REQUEST_WAIT = SECOND;

    @Override
    public void examine(Subject pool, List<Draft> found) {
        Refusals refusals = new Refusals(pool);
        if (!refusals.overloads.isEmpty()) {
            found.add(rejecting(pool, refusals));
        } else if (pool.isTomcat()) {
            List<Stretch> episodes = pool.episodes(window ->
                    window.peak().busy() >= window.settings().max() && Stretch.longestWait(window) >= REQUEST_WAIT);
            if (!episodes.isEmpty()) {
                found.add(queueingRequests(pool, episodes));
            }
        }
    }

    private static Draft rejecting(Subject pool, Refusals refusals) {
        List<Stretch> episodes = refusals.overloads;
        Stretch focus = pool.focus(episodes, episode -> episode.sum(Refusals::forRoom));
        Window all = focus.merged();
        long rejected = Refusals.count(episodes);
        long lost = refusals.neverRan(episodes);
        // What the application's own handler took may well have run, on the caller or in another pool.
        boolean grave = lost - pool.total(Counter.DISCARDED) - refusals.outOfSight() >= CRITICAL_TASKS
                && episodes.stream().anyMatch(Saturated::isGrave);
        Severity severity = lost == 0 ? Severity.NOTE : grave ? Severity.CRITICAL : Severity.WARNING;
        String what = pool.name() + " rejected " + Text.count(rejected, "task");
        Draft draft = new Draft(ID, severity, pool, what).during(episodes, focus);
        if (2 * focus.count(Counter.REJECTED_NO_THREAD) > Refusals.forRoom(all)) {
            draft.because("its queue was full and no new thread could be started")
                    .advice(
                            "Check why the thread factory gives no thread, and the process's limits on threads and memory.");
        } else {
            boolean allBusy =
                    pool.isShared() || all.peak().busy() >= focus.settings().max();
            draft.what += allBusy ? " with " + workers(episodes, focus) + " busy" : " with its queue full";
            Overload overload = new Overload(pool, focus);
            overload.explain(draft);
            draft.shortfall = (double) Refusals.forRoom(all) / Math.max(1, focus.count(Counter.SUBMITTED));
            draft.advice(
                    lost == 0
                            ? "Nothing, if the delay does no harm. Otherwise: " + overload.remedy()
                            : overload.remedy());
        }
        draft.evidence(Text.percent(
                        Math.min(Refusals.forRoom(all), focus.count(Counter.SUBMITTED)), focus.count(Counter.SUBMITTED))
                + " of "
                + Text.count(focus.count(Counter.SUBMITTED), "submission") + " met a full pool"
                + (focus.longestWait() < MILLISECOND
                        ? "."
                        : ", and accepted tasks waited up to " + Text.duration(focus.longestWait()) + "."));
        refusals.describe(draft, episodes, focus);
        return draft.explains(pool.id(), QueueGrowing.ID, StuckTask.ID, ThreadChurn.ID);
    }

    /** Gives no number if the pool went on rejecting across a resize. The window of the resize itself has both sizes. */
    private static String workers(List<Stretch> episodes, Stretch focus) {
        int max = focus.settings().max();
        long atOtherSizes = episodes.stream()
                .flatMap(episode -> episode.windows().stream())
                .filter(window ->
                        Refusals.forRoom(window) > 0 && window.settings().max() != max)
                .count();
        return atOtherSizes > 1 ? "all its workers" : Phrases.allWorkers(max);
    }

    private static boolean isGrave(Stretch episode) {
        long rejected = episode.sum(Refusals::forRoom);
        return episode.micros() >= CRITICAL_MICROS
                && rejected >= CRITICAL_TASKS
                && rejected >= CRITICAL_SHARE * episode.count(Counter.SUBMITTED);
    }

    private static Draft queueingRequests(Subject pool, List<Stretch> episodes) {
        Stretch focus = pool.focus(episodes, Stretch::longestWait);
        Settings settings = focus.settings();
        String what = "Requests waited up to " + Text.duration(focus.longestWait()) + " for " + pool.name() + ", with "
                + Phrases.allWorkers(settings.max()) + " busy";
        Draft draft = new Draft(ID, Severity.WARNING, pool, what).during(episodes, focus);
        Overload overload = new Overload(pool, focus);
        overload.explain(draft);
        return draft.evidence("Tomcat queues what it cannot run, and its queue reached "
                        + Text.count(focus.merged().peak().depth()) + ".")
                .advice(overload.remedy())
                .explains(pool.id(), QueueGrowing.ID, StuckTask.ID);
    }
}
