package io.pooltrace.cli.report;

import io.pooltrace.analysis.RunHistory;
import io.pooltrace.cli.Progress;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.TaskKind;
import io.pooltrace.recording.store.EventCursor;
import io.pooltrace.recording.store.Recording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One pass over the single events that any pool wants, which hands each to its pool's {@link Replay}. */
final class Detail implements EventSink {
    private final Map<Integer, Replay> bySeries = new HashMap<>();
    private final List<Span> wanted = new ArrayList<>();
    private long latest;

    /** The same times as spans that are in order and do not touch. */
    static List<Span> union(List<Span> spans) {
        List<Span> sorted = new ArrayList<>(spans);
        sorted.sort(Comparator.comparingLong(Span::from));
        List<Span> union = new ArrayList<>();
        for (Span span : sorted) {
            if (!union.isEmpty() && span.from() <= union.get(union.size() - 1).to()) {
                Span last = union.remove(union.size() - 1);
                union.add(new Span(last.from(), Math.max(last.to(), span.to())));
            } else {
                union.add(span);
            }
        }
        return union;
    }

    void want(int series, List<Span> spans, Replay replay) {
        bySeries.put(series, replay);
        wanted.addAll(spans);
    }

    void read(Recording recording, RunHistory history, Progress progress) {
        for (Span span : union(wanted)) {
            try (EventCursor events = recording.events(span.from(), span.to())) {
                for (long count = 1; events.next(this); count++) {
                    if (count % Progress.STRIDE == 0) {
                        progress.reached(latest, history);
                    }
                }
            }
        }
        for (Replay replay : bySeries.values()) {
            replay.reach(Long.MAX_VALUE);
        }
    }

    private @Nullable Replay replayAt(long time, PoolInfo pool) {
        latest = time;
        Replay replay = bySeries.get(pool.series());
        return replay != null && replay.reach(time) ? replay : null;
    }

    @Override
    public void event(Event event) {
        PoolInfo pool = event.pool();
        Replay replay = pool == null ? null : replayAt(event.time(), pool);
        if (pool != null && replay != null) {
            replay.other(event, pool);
        } else if (event instanceof Event.EventsLost) {
            bySeries.values().forEach(Replay::eventsLost);
        }
    }

    @Override
    public void enqueued(
            long time, Source source, long task, long parent, TaskKind kind, @Nullable String trace, int depth) {
        Replay replay = replayAt(time, source.pool());
        if (replay != null) {
            replay.enqueued(source.pool(), task, depth);
        }
    }

    @Override
    public void rejected(
            long time, Source source, long task, long parent, TaskKind kind, @Nullable String trace, Rejection state) {
        Replay replay = replayAt(time, source.pool());
        if (replay != null) {
            replay.rejected(source.pool(), task, state);
        }
    }

    @Override
    public void started(long time, Source source, long task, TaskKind kind, @Nullable String trace, long waitMicros) {
        Replay replay = replayAt(time, source.pool());
        if (replay != null) {
            replay.started(time, source.pool(), source.thread(), task, kind.type(), waitMicros);
        }
    }

    @Override
    public void completed(long time, Source source, long task, TaskKind kind, @Nullable String trace, long runMicros) {
        Replay replay = replayAt(time, source.pool());
        if (replay != null) {
            replay.completed(time, source.pool(), source.thread(), task, kind.type(), runMicros);
        }
    }
}
