package io.pooltrace.recorder.stream;

import io.pooltrace.capture.Note;
import io.pooltrace.recorder.Recorder;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventType;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.text.Text;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the notes of a pool's creation, changes and end. */
final class Lifecycle {
    private final Output output;
    private final Timeline timeline;
    private final PoolBook book;

    Lifecycle(Output output, Timeline timeline, PoolBook book) {
        this.output = output;
        this.timeline = timeline;
        this.book = book;
    }

    void changed(Note.PoolChange change) {
        long micros = change.nanos / 1000;
        PoolState pool = book.of(change.pool, micros);
        Settings before = pool.settings;
        pool.settings = new Settings(
                change.core,
                change.max,
                change.keepAliveNanos / 1000,
                change.coreTimesOut,
                Kinds.policyName(change.policy));
        pool.series.settings = pool.settings;
        pool.window();
        book.refresh(pool);
        switch (change.step) {
            case Note.PoolChange.CREATED -> emit(change, pool, EventType.POOL_CREATED, null);
            case Note.PoolChange.FOUND -> {
                output.audit(pool.probe);
                emit(change, pool, EventType.POOL_CREATED, change.shutDown ? "already shut down" : "already running");
                if (change.shutDown) {
                    book.shutDown(pool, Counter.POOLS_SHUT_DOWN);
                }
            }
            case Note.PoolChange.RECONFIGURED -> {
                String difference = difference(before, pool.settings);
                if (!difference.isEmpty()) {
                    boolean tuned = change.threadName.equals(Recorder.TUNE_THREAD);
                    emit(change, pool, EventType.POOL_RESIZED, tuned ? difference + ", by pooltrace tune" : difference);
                }
            }
            case Note.PoolChange.TERMINATED -> {
                book.close(pool, micros);
                emit(change, pool, EventType.POOL_TERMINATED, null);
            }
            default -> {
                book.shutDown(pool, Counter.POOLS_SHUT_DOWN);
                emit(
                        change,
                        pool,
                        EventType.POOL_SHUTDOWN,
                        change.step == Note.PoolChange.SHUTDOWN ? "shutdown" : "shutdownNow");
            }
        }
    }

    private void emit(Note.PoolChange change, PoolState pool, EventType type, @Nullable String how) {
        Event event = new Event.PoolChanged(
                timeline.next(change.nanos / 1000),
                type,
                pool.info,
                change.threadName,
                pool.settings,
                change.site,
                how);
        output.event(event);
        if (pool.ownSeries) {
            output.summary(new Summary.Milestone(event));
        }
    }

    private static String difference(Settings before, Settings after) {
        List<String> changes = new ArrayList<>();
        describe(changes, "core", before.core(), after.core());
        describe(changes, "max", before.max(), after.max());
        if (before.keepAliveMicros() != after.keepAliveMicros()) {
            describe(
                    changes,
                    "keep-alive",
                    Text.duration(before.keepAliveMicros()),
                    Text.duration(after.keepAliveMicros()));
        }
        describe(changes, "core time-out", before.coreTimesOut() ? "on" : "off", after.coreTimesOut() ? "on" : "off");
        describe(changes, "policy", before.policy(), after.policy());
        return String.join(", ", changes);
    }

    private static void describe(List<String> changes, String setting, Object before, Object after) {
        if (!before.equals(after)) {
            changes.add(setting + " " + before + " to " + after);
        }
    }
}
