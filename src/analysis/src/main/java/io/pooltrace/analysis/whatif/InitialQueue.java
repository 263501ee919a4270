package io.pooltrace.analysis.whatif;

/** The tasks that a pool already held when a span began. They have no arrival in it, and are known by their ends. */
final class InitialQueue {
    private final CompactLongList running = new CompactLongList();
    private final CompactLongList queued = new CompactLongList();
    private long started;
    private long queuedAtFirst = -1;

    /** Whatever starts after a queued task of the span has started was not ahead of it. */
    private long endTime = Long.MAX_VALUE;

    int size() {
        return running.size() + queued.size();
    }

    /** A task of the span found so many ahead of it. */
    void sawDepth(int ahead) {
        if (queuedAtFirst < 0) {
            queuedAtFirst = started + Math.max(0, ahead);
        }
    }

    void oldTaskStarted() {
        started++;
    }

    void newTaskLeftQueue(long time) {
        endTime = Math.min(endTime, time);
    }

    /** Says whether a task with no arrival can be one of these. {@code runMicros} may be unknown. */
    boolean finished(long time, long runMicros) {
        if (runMicros < 0 || runMicros >= time) {
            running.add(time);
        } else if (time - runMicros <= endTime) {
            queued.add(runMicros);
        } else {
            return false;
        }
        return true;
    }

    /** How many were queued at the start and had not finished by the end. */
    long unfinished() {
        return endTime == Long.MAX_VALUE ? Math.max(0, queuedAtFirst - queued.size()) : 0;
    }

    /** The time left to each, running ones first. Call it once. */
    CompactLongList complete(RunTimes runTimes) {
        for (int i = 0; i < queued.size(); i++) {
            running.add(queued.get(i));
        }
        for (long left = unfinished(); left > 0; left--) {
            running.add(runTimes.draw(RunTimes.ANY_TYPE, left));
        }
        return running;
    }
}
