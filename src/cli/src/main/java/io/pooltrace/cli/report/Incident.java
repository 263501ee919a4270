package io.pooltrace.cli.report;

import io.pooltrace.analysis.PoolStats;
import io.pooltrace.analysis.findings.Finding;
import io.pooltrace.capture.model.Trait;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.Summary.Window;
import io.pooltrace.recording.store.EventCursor;
import io.pooltrace.recording.store.Recording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A moment in one pool that the report shows in full detail.
 *
 * @param finding the finding that began then, if any
 */
record Incident(long time, String label, @Nullable Finding finding) {
    private static final int MOST_FINDINGS = 3;

    /** Where the pool's findings began, and its first rejection and longest wait, in time order. */
    static List<Incident> of(PoolStats pool, List<Finding> findings, Recording recording, Span span) {
        List<Window> windows = ZoomableChart.windowsOf(pool.series());
        List<Incident> incidents = new ArrayList<>();
        Search search = new Search(recording, span);
        for (Finding finding : findings.subList(0, Math.min(MOST_FINDINGS, findings.size()))) {
            long time = search.within(finding.since());
            for (Window window : windows) {
                if (window.start() <= time && time < window.time() && rejects(window)) {
                    time = search.first(window, time, Event.TaskRejected.class::isInstance);
                    break;
                }
            }
            incidents.add(new Incident(time, finding.id(), finding));
        }
        Window rejecting =
                windows.stream().filter(Incident::rejects).findFirst().orElse(null);
        if (rejecting != null) {
            long time = search.first(rejecting, rejecting.start(), Event.TaskRejected.class::isInstance);
            if (incidents.stream().noneMatch(incident -> incident.time == time)) {
                incidents.add(new Incident(time, "first rejection", null));
            }
        }
        long longest = pool.waits().max();
        Window slowest = windows.stream()
                .filter(window -> window.waits().max() == longest)
                .findFirst()
                .orElse(null);
        if (slowest != null && longest > 0) {
            long time = search.first(
                    slowest,
                    slowest.start(),
                    event -> event instanceof Event.TaskStarted started && started.waitMicros() == longest);
            incidents.add(new Incident(time, pool.pool().has(Trait.DELAYED) ? "worst lateness" : "longest wait", null));
        }
        incidents.sort(Comparator.comparingLong(Incident::time));
        return incidents;
    }

    private static boolean rejects(Window window) {
        return window.counts().get(Counter.REJECTED) > 0;
    }

    private record Search(Recording recording, Span span) {
        long within(long time) {
            return Math.max(span.from(), Math.min(span.to(), time));
        }

        /** When the window's series first had such an event, or {@code from} if the events are no longer held. */
        long first(Window window, long from, Predicate<Event> wanted) {
            try (EventCursor events = recording.events(within(from), within(window.time()))) {
                for (Event event = events.next(); event != null; event = events.next()) {
                    PoolInfo pool = event.pool();
                    if (pool != null && pool.series() == window.series() && wanted.test(event)) {
                        return event.time();
                    }
                }
            }
            return within(from);
        }
    }
}
