package io.pooltrace.recorder.stream;

import io.pooltrace.capture.probe.PoolProbe;
import io.pooltrace.capture.probe.PoolRoll;
import io.pooltrace.capture.probe.Session;
import io.pooltrace.recording.Counter;
import java.util.HashMap;
import java.util.Map;

/** Counts the pools that the session only counted, in their sites' groups. */
final class UnlistedPools {
    private final Session session;
    private final SeriesDirectory directory;
    private final Map<PoolRoll.Unlisted, Group> groups = new HashMap<>();

    private static final class Group {
        final SeriesState series;
        int live;
        int foundAlive;

        Group(SeriesState series) {
            this.series = series;
        }

        void addLive(int change, Counter counter, int count) {
            if (change != 0) {
                series.count(counter, count);
                series.live += change;
                live += change;
            }
        }
    }

    UnlistedPools(Session session, SeriesDirectory directory) {
        this.session = session;
        this.directory = directory;
    }

    void countNew(long time) {
        for (PoolRoll.Unlisted unlisted : session.pools.unlisted()) {
            Group group = groups.get(unlisted);
            if (group == null) {
                group = new Group(directory.groupOf(unlisted.first, time));
                groups.put(unlisted, group);
            }
            int added = unlisted.added.getAndSet(0);
            group.addLive(added, Counter.POOLS_CREATED, added);
        }
    }

    /** Those that are no longer to be found were collected. */
    void countCollected(long time) {
        countNew(time);
        if (groups.isEmpty()) {
            return;
        }
        for (Group group : groups.values()) {
            group.foundAlive = 0;
        }
        for (PoolProbe pool : PoolProbe.all()) {
            Group group = groups.get(pool.unlistedIn());
            if (group != null) {
                group.foundAlive++;
            }
        }
        for (Group group : groups.values()) {
            int collected = Math.max(0, group.live - group.foundAlive);
            group.addLive(-collected, Counter.POOLS_COLLECTED, collected);
        }
    }
}
