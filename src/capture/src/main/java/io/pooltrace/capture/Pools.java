package io.pooltrace.capture;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every traced pool's probe, by the pool's identity. It keeps no pool alive. */
public final class Pools {
    static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

    private static final class Link {
        final PoolProbe probe;
        final @Nullable Link next;

        Link(PoolProbe probe, @Nullable Link next) {
            this.probe = probe;
            this.next = next;
        }
    }

    /** Changed under the class's monitor. Links are immutable, so a reader needs no lock. */
    private static volatile @Nullable Link[] buckets = new Link[64];

    private static int size;

    private Pools() {}

    /** The probe of {@code pool}, or null if it is not traced. */
    public static @Nullable PoolProbe find(Object pool) {
        Link[] table = buckets;
        for (Link link = table[System.identityHashCode(pool) & (table.length - 1)]; link != null; link = link.next) {
            if (link.probe.get() == pool) {
                return link.probe;
            }
        }
        return null;
    }

    public static synchronized List<PoolProbe> all() {
        List<PoolProbe> all = new ArrayList<>(size);
        for (Link head : buckets) {
            for (Link link = head; link != null; link = link.next) {
                all.add(link.probe);
            }
        }
        return all;
    }

    /** Adds the probe and returns it, unless its pool already has one, which is then returned. */
    static synchronized PoolProbe add(Object pool, PoolProbe probe) {
        PoolProbe known = find(pool);
        if (known != null) {
            return known;
        }
        expunge();
        Link[] table = buckets;
        if (size > table.length) {
            table = new Link[table.length * 2];
            for (PoolProbe old : all()) {
                link(table, old);
            }
        }
        link(table, probe);
        size++;
        buckets = table;
        return probe;
    }

    /** Forgets the probes of collected pools. */
    public static synchronized void expunge() {
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            remove((PoolProbe) gone);
        }
    }

    private static void link(@Nullable Link[] table, PoolProbe probe) {
        int index = probe.poolHash & (table.length - 1);
        table[index] = new Link(probe, table[index]);
    }

    /** Stops tracing the probe's pool. */
    public static synchronized void remove(PoolProbe probe) {
        Link[] table = buckets;
        int index = probe.poolHash & (table.length - 1);
        Link kept = null;
        for (Link link = table[index]; link != null; link = link.next) {
            if (link.probe == probe) {
                size--;
            } else {
                kept = new Link(link.probe, kept);
            }
        }
        table[index] = kept;
    }
}
