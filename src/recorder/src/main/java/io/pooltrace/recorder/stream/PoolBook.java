package io.pooltrace.recorder.stream;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.Pools;
import io.pooltrace.capture.WorkerProbe;
import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.capture.model.ExecutorKind;
import io.pooltrace.capture.model.Trait;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All pools and their series: gives them ids and names, and writes their statuses and windows. */
final class PoolBook {
    private static final int OWN_SERIES_A_SITE = 256;
    private static final int OWN_SERIES = 2048;
    private static final int MOST_SITES = 2000;
    private static final long AUDIT_EVERY_MICROS = 200_000;

    /** The pools built at one place. */
    static final class SiteEntry {
        /** What the application called the first of them that had a worker. Among very many, it also serves those that have none. */
        @Nullable
        String name;

        int pools;

        @Nullable
        Series shared;
    }

    private final Output output;
    private final Timeline timeline;
    private final Kinds kinds;
    private final PageStore store;
    private final ReusedTasks reused = new ReusedTasks();
    private final Map<String, SiteEntry> sites = new HashMap<>();
    private final Map<String, String> siteByName = new HashMap<>();

    /** Pools that have neither terminated nor been collected. */
    private final Set<PoolState> open = new HashSet<>();

    private final List<PoolState> touched = new ArrayList<>();
    private Set<PoolState> inWindow = new HashSet<>();
    private final List<Series> seriesInWindow = new ArrayList<>();
    private long windowStartMicros;
    private int lastId;
    private int ownSeries;

    PoolBook(Output output, Timeline timeline, Kinds kinds, long tableBytes) {
        this.output = output;
        this.timeline = timeline;
        this.kinds = kinds;
        this.store = new PageStore(tableBytes);
    }

    Set<PoolState> open() {
        return open;
    }

    PoolState of(PoolProbe probe, long micros) {
        return probe.memo instanceof PoolState known && known.book == this ? known : add(probe, micros);
    }

    private PoolState add(PoolProbe probe, long micros) {
        String key = probe.origin.site + " " + probe.origin.owner + " " + probe.poolClass;
        key = sites.size() < MOST_SITES || sites.containsKey(key) ? key : "";
        SiteEntry site = sites.get(key);
        if (site == null) {
            site = new SiteEntry();
            sites.put(key, site);
        }
        boolean own = site.pools++ < OWN_SERIES_A_SITE && ownSeries < OWN_SERIES;
        ownSeries += own ? 1 : 0;
        int id = ++lastId;
        Series series = own ? null : site.shared;
        // Read first: a name that arrives in between is then taken in by the next refresh.
        boolean named = probe.firstWorkerName() != null;
        PoolInfo info = describe(probe, site, id, series == null ? id : series.id);
        // The note that announces the pool has its true settings, and is read next.
        Settings settings = new Settings(Event.UNKNOWN, Event.UNKNOWN, Event.UNKNOWN, false, "unknown");
        if (series == null) {
            series = new Series(info, settings, timeline.time(micros));
            site.shared = own ? site.shared : series;
        }
        QueueModel queue = new QueueModel(store, reused, probe.queue.fifo, probe.scheduled);
        PoolState pool = new PoolState(this, site, probe, series, queue, info, settings, own);
        pool.named = named;
        Object memo = probe.memo instanceof PoolState unreleased ? unreleased.reported : probe.memo;
        if (memo instanceof long[] earlier) {
            // What an earlier attach counted belongs to its run.
            pool.reported = earlier;
            pool.lostSeen = earlier[Counter.LOST.ordinal()];
        }
        probe.memo = pool;
        open.add(pool);
        series.live++;
        pool.window().count(Counter.POOLS_CREATED);
        return pool;
    }

    private PoolInfo describe(PoolProbe probe, SiteEntry site, int id, int series) {
        return new PoolInfo(
                id,
                series,
                name(probe, site),
                probe.origin.site,
                probe.origin.inPlaceReason,
                probe.poolClass,
                probe.queue.className,
                probe.queue.capacity(),
                probe.scheduled
                        ? ExecutorKind.SCHEDULED
                        : probe.queue.className.startsWith("org.apache.tomcat.")
                                ? ExecutorKind.TOMCAT
                                : ExecutorKind.THREAD_POOL,
                probe.origin.owner);
    }

    private String name(PoolProbe probe, SiteEntry entry) {
        String chosen = PoolNames.fromThread(probe.firstWorkerName());
        String site = probe.origin.site;
        if (site != null && entry.name == null) {
            entry.name = chosen;
        } else if (probe.firstWorkerName() == null && entry.pools > OWN_SERIES_A_SITE / 2) {
            chosen = entry.name;
        }
        if (chosen != null || site == null) {
            return chosen != null ? chosen : probe.scheduled ? "scheduler" : "pool";
        }
        String name = PoolNames.fromSite(site);
        String firstSite = siteByName.size() < MOST_SITES ? siteByName.putIfAbsent(name, site) : null;
        return firstSite == null || firstSite.equals(site) ? name : name + PoolNames.lineOf(site);
    }

    /** Takes in a name or a capacity that has become known. */
    void refresh(PoolState pool) {
        boolean nameKnown = pool.probe.firstWorkerName() != null;
        if (nameKnown != pool.named || pool.probe.queue.capacity() != pool.info.queueCapacity()) {
            pool.named = nameKnown;
            pool.info = describe(pool.probe, pool.site, pool.info.id(), pool.info.series());
            if (pool.info.id() == pool.series.id) {
                pool.series.info = pool.info;
            }
        }
    }

    @NotInlined
    void touch(PoolState pool) {
        touched.add(pool);
        if (!pool.inWindow) {
            inWindow.add(pool);
            pool.inWindow = true;
            pool.resumeAt(windowStartMicros);
        }
    }

    void shutDown(PoolState pool, Counter how) {
        if (!pool.shutDown) {
            pool.shutDown = true;
            pool.series.live--;
            pool.window().count(how);
        }
    }

    /** For a pool that has terminated or been collected. */
    void close(PoolState pool, long micros) {
        shutDown(pool, pool.probe.isShutDown() ? Counter.POOLS_SHUT_DOWN : Counter.POOLS_COLLECTED);
        pool.window();
        pool.queue.clear();
        open.remove(pool);
        if (!pool.ownSeries && pool.workers == 0) {
            // Folded in at once, since a site can build a hundred thousand of these in one window.
            pool.closeWindow(micros);
            leaveWindow(pool);
            inWindow.remove(pool);
        }
    }

    private void leaveWindow(PoolState pool) {
        if (!pool.series.windowDue) {
            seriesInWindow.add(pool.series);
            pool.series.windowDue = true;
        }
        pool.inWindow = false;
    }

    /** Closes the pools that became garbage. {@code micros} must be the present. */
    void sweep(long micros) {
        Pools.expunge();
        for (PoolState pool : new ArrayList<>(open)) {
            if (pool.probe.isTerminated() && !pool.sweptOnce) {
                // Its last records may be still unread. If the note of its end was lost, the next sweep closes it.
                pool.sweptOnce = true;
            } else if (pool.probe.refersTo(null)) {
                close(pool, micros);
            }
        }
    }

    /** Leaves each probe only its totals, which the next run starts from. */
    void release() {
        for (PoolProbe probe : Pools.all()) {
            if (probe.memo instanceof PoolState pool && pool.book == this) {
                probe.memo = probe.tally.totals();
                for (WorkerProbe worker : probe.tally.workers()) {
                    worker.memo = null;
                }
            }
        }
    }

    /** Writes the status of every series that did something. */
    void report(long micros) {
        for (PoolState pool : touched) {
            refresh(pool);
            pool.report();
            pool.series.statusDue = true;
            if (pool.queue.depth() > 0 || !pool.probe.queue.cheapSize || pool.info.queueCapacity() < 0) {
                audit(pool, micros);
            }
        }
        for (PoolState pool : touched) {
            pool.touchedWindow = null;
            if (pool.series.statusDue) {
                pool.series.statusDue = false;
                output.summary(pool.series.status(timeline.time(micros)));
            }
        }
        touched.clear();
    }

    private void audit(PoolState pool, long micros) {
        if (micros >= pool.nextAuditMicros && !pool.probe.isTerminated()) {
            pool.nextAuditMicros = micros + AUDIT_EVERY_MICROS;
            output.audit(pool.probe);
        }
    }

    boolean hasOpenWindow() {
        return !inWindow.isEmpty() || !seriesInWindow.isEmpty();
    }

    /** For when no window is open. */
    void startWindow(long micros) {
        windowStartMicros = micros;
    }

    /** A call that failed part of the way is completed by the next. */
    void closeWindows(long micros, boolean last) {
        report(micros);
        Set<PoolState> pools = inWindow;
        for (PoolState pool : pools) {
            if (pool.inWindow) {
                pool.closeWindow(micros);
                leaveWindow(pool);
            }
        }
        for (Series series : seriesInWindow) {
            if (series.windowDue) {
                output.summary(
                        series.closeWindow(timeline.time(windowStartMicros), timeline.time(micros), kinds, last));
            }
        }
        inWindow = new HashSet<>();
        seriesInWindow.clear();
        windowStartMicros = micros;
        for (PoolState pool : pools) {
            // Waiting tasks grow older even if nothing happens.
            if (!last && pool.queue.depth() > 0 && !pool.info.has(Trait.DELAYED) && open.contains(pool)) {
                touch(pool);
            }
        }
    }
}
