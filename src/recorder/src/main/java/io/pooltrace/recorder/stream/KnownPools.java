package io.pooltrace.recorder.stream;

import io.pooltrace.capture.probe.PoolProbe;
import io.pooltrace.capture.probe.PoolRoll;
import io.pooltrace.capture.probe.Session;
import io.pooltrace.recording.PoolInfo;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What other threads may ask of the recorder's books. For the watchdog, an answer is at least as new as its tick. */
public final class KnownPools {
    // Both are changed by the recorder alone.
    /** The pools that have neither terminated nor been collected, and any other that the slice in hand is about. */
    final Map<PoolProbe, PoolState> states = new ConcurrentHashMap<>();

    final Map<Integer, SeriesState> series = new ConcurrentHashMap<>();

    private final Session session;

    public KnownPools(Session session) {
        this.session = session;
    }

    /** Null until the recorder has read of the pool. One that is over goes by its series. */
    public @Nullable PoolInfo infoOf(PoolProbe pool) {
        PoolState state = states.get(pool);
        SeriesState ofPool = seriesOf(pool);
        return state != null ? state.info : ofPool == null ? null : ofPool.info;
    }

    @Nullable
    SeriesState seriesOf(PoolProbe pool) {
        PoolRoll.Listing listing = pool.listingIn(session);
        return listing == null ? null : series.get(listing.series);
    }
}
