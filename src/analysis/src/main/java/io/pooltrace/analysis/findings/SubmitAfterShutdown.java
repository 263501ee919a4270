package io.pooltrace.analysis.findings;

import static io.pooltrace.analysis.findings.Subject.MILLISECOND;
import static io.pooltrace.analysis.findings.Subject.SECOND;

import io.pooltrace.analysis.Load;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Someone still submits to a pool that someone else has shut down. As the JVM exits, a few always do. */
final class SubmitAfterShutdown implements Rule {
    static final String ID = "submit-after-shutdown";

    /** Another thread's submission this close to the exit lost a race that nobody could have won. */
    private static final long LAST_MOMENT = 500 * MILLISECOND;

    static boolean areStragglers(Subject pool) {
        Event.TaskRejected first = firstRejected(pool);
        Event.PoolChanged shutdown = pool.shutdown();
        if (first == null) {
            List<Stretch> episodes = episodes(pool);
            return !episodes.isEmpty()
                    && pool.run.exitedWithin(
                            SECOND + LAST_MOMENT, episodes.get(0).start());
        }
        boolean ownDoing = shutdown != null && shutdown.thread().equals(first.thread());
        boolean exiting = pool.milestones.stream()
                .anyMatch(event ->
                        event instanceof Event.Notice notice && notice.text().equals(Event.Notice.REJECTED_AT_EXIT));
        return !ownDoing && (exiting || pool.run.exitedWithin(LAST_MOMENT, first.time()));
    }

    private static Event.@Nullable TaskRejected firstRejected(Subject pool) {
        for (Event event : pool.milestones) {
            if (event instanceof Event.TaskRejected rejected) {
                return rejected;
            }
        }
        return null;
    }

    private static List<Stretch> episodes(Subject pool) {
        return pool.episodes(window -> window.counts().get(Counter.REJECTED_AFTER_SHUTDOWN) > 0);
    }

    @Override
    public void examine(Subject pool, List<Draft> found) {
        long rejected = pool.total(Counter.REJECTED_AFTER_SHUTDOWN);
        List<Stretch> episodes = rejected == 0 ? List.of() : episodes(pool);
        if (episodes.isEmpty()) {
            return;
        }
        Event.PoolChanged shutdown = pool.shutdown();
        Event.TaskRejected first = firstRejected(pool);
        Stretch last = Timed.last(episodes);
        Suspect suspect = Suspect.among(last.kinds(), Load::rejected);
        String site = first != null && first.task().kind().site() != null
                ? first.task().kind().site()
                : Suspect.siteOf(suspect);
        boolean stragglers = areStragglers(pool);
        String what = pool.name() + " rejected " + Text.count(rejected, "task") + " after "
                + (shutdown == null || shutdown.site() == null
                        ? "it was shut down"
                        : Phrases.place(shutdown.site()) + " shut it down");
        Draft draft = new Draft(ID, stragglers ? Severity.NOTE : Severity.WARNING, pool, what)
                .during(
                        first == null ? episodes.get(0).start() : first.time(),
                        last.end(),
                        !stragglers && pool.isRecent(last.end()))
                .because(
                        stragglers
                                ? "the JVM was exiting"
                                : site == null ? null : Phrases.place(site) + " still submits to it")
                .blame(site)
                .advice(
                        stragglers
                                ? "Nothing, unless those tasks matter. Then stop their submitter before the pool."
                                : "Stop the submitter before the pool. If the pool is shared, only its owner should shut it down.");
        if (shutdown != null) {
            draft.evidence("Thread " + shutdown.thread() + " called " + shutdown.how() + " at "
                    + pool.run.moment(shutdown.time())
                    + (shutdown.site() == null ? "." : ", in " + shutdown.site() + "."));
        } else {
            draft.caveat("The call that shut it down is not in this part of the recording.");
        }
        if (first != null) {
            draft.evidence("Thread " + first.thread() + " was the first to be rejected"
                    + (shutdown == null ? "" : ", " + Text.duration(first.time() - shutdown.time()) + " later")
                    + ", with " + Phrases.task(first.task().kind().type()) + ".");
        }
        found.add(draft);
    }
}
