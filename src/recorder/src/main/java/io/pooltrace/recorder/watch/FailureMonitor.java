package io.pooltrace.recorder.watch;

import io.pooltrace.capture.FailedFutures;
import io.pooltrace.capture.FailureGroup;
import io.pooltrace.capture.Session;
import io.pooltrace.recorder.stream.Known;
import io.pooltrace.recording.Evidence.FutureFailures;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.TaskKind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** Records each group of failed futures when its numbers change. */
final class FailureMonitor implements Monitor {
    private static final long OVERDUE_NANOS = FutureFailures.OVERDUE_SECONDS * 1_000_000_000L;

    private static final class Tracked {
        final int id;
        final Pace pace = new Pace();
        long[] recorded = new long[0];
        long first;
        long last;
        long lastNanos = -1;
        int recordedVerdicts = -1;
        long unread;
        long overdue;

        Tracked(int id) {
            this.id = id;
        }
    }

    private final Session session;
    private final AtomicBoolean exiting;
    private final Map<FailureGroup, Tracked> tracked = new HashMap<>();

    /** What the unread failures were last counted from. They are counted again only if that can have changed. */
    private long countedChanges = -1;

    private boolean anyRecent;

    FailureMonitor(Session session, AtomicBoolean exiting) {
        this.session = session;
        this.exiting = exiting;
    }

    @Override
    public void tick(Tick tick, Reports reports) {
        Iterable<FailedFutures.Unread> unread = session.failedFutures.sweep();
        List<FailureGroup> groups = session.failedFutures.groups();
        long changes = 0;
        for (FailureGroup group : groups) {
            if (!tracked.containsKey(group)) {
                Tracked fresh = new Tracked(tracked.size() + 1);
                fresh.first = timeOf(group.firstNanos, session, tick);
                fresh.pace.changed(tick.time());
                tracked.put(group, fresh);
            }
            changes += group.count.get() + group.read.get() + group.collectedUnread.get();
        }
        if (changes != countedChanges || anyRecent) {
            countedChanges = changes;
            count(unread);
        }
        for (Map.Entry<FailureGroup, Tracked> entry : tracked.entrySet()) {
            record(entry.getKey(), entry.getValue(), tick, reports);
        }
    }

    private void count(Iterable<FailedFutures.Unread> unread) {
        for (Tracked state : tracked.values()) {
            state.unread = 0;
            state.overdue = 0;
        }
        anyRecent = false;
        long now = session.now();
        for (FailedFutures.Unread failure : unread) {
            Tracked state = tracked.get(failure.group);
            boolean overdue = now - failure.nanos >= OVERDUE_NANOS;
            anyRecent |= !overdue;
            if (state != null) {
                state.unread++;
                state.overdue += overdue ? 1 : 0;
            }
        }
    }

    private void record(FailureGroup group, Tracked state, Tick tick, Reports reports) {
        boolean atExit = tick.last() && exiting.get();
        long overdue = atExit ? 0 : state.overdue;
        long unreadAtExit = atExit ? state.unread : 0;
        long collected = group.collectedUnread.get();
        long read = group.read.get();
        long count = group.count.get();
        String type = group.type;
        long[] numbers = {count, read, collected, overdue, unreadAtExit, type == null ? 0 : 1};
        // A change of verdict is news at once. Numbers that merely grow can wait.
        int verdicts = (collected > 0 ? 2 : 0) | (overdue > 0 ? 1 : 0);
        boolean due =
                tick.last() || verdicts != state.recordedVerdicts || state.pace.isDue(tick.time(), 10 * Pace.SECOND);
        PoolInfo pool = Known.infoOf(group.pool);
        boolean typeOnItsWay = type == null && !tick.last() && tick.time() - state.first < Pace.SECOND;
        if (pool == null || count == 0 || typeOnItsWay || !due || Arrays.equals(numbers, state.recorded)) {
            return;
        }
        if (group.lastNanos != state.lastNanos) {
            state.lastNanos = group.lastNanos;
            state.last = Math.max(state.first, timeOf(state.lastNanos, session, tick));
        }
        state.recorded = numbers;
        state.recordedVerdicts = verdicts;
        state.pace.done(tick.time());
        reports.summary(new FutureFailures(
                tick.time(),
                state.id,
                pool,
                type == null ? TaskKind.UNKNOWN.type() : type,
                group.exception,
                group.message,
                group.frame,
                group.stack,
                group.periodic,
                state.first,
                state.last,
                count,
                read,
                collected,
                overdue,
                unreadAtExit));
    }

    /** The time of a reading of the session's clock. The second estimate is the better one after a suspend. */
    static long timeOf(long nanos, Session session, Tick tick) {
        long sinceOrigin = session.originMillis * 1000 + nanos / 1000;
        return Math.min(tick.time(), Math.max(sinceOrigin, tick.time() - (session.now() - nanos) / 1000));
    }
}
