package io.pooltrace.capture.stamp;

import java.util.Objects;

/** Stamps whose time and trace id follow from their id, so that a mixture of two shows. */
final class TestStamps {
    static final long UNKNOWN = 0;
    static final long MIXED = -1;

    private TestStamps() {}

    /** Its time in microseconds is its id. */
    static Stamp of(long id) {
        Stamp stamp = new Stamp();
        stamp.set(Stamp.ticket(id, false, 1), Stamp.timing(id, 0), traceOf(id));
        return stamp;
    }

    static long idOf(Stamp stamp) {
        long id = Stamp.idOf(stamp.ticket);
        boolean whole = Stamp.microsOf(stamp.timing) == id && Objects.equals(stamp.trace, traceOf(id));
        return whole ? id : MIXED;
    }

    static long take(StampTable table, int hash) {
        Stamp into = of(999_999);
        table.take(hash, into);
        return idOf(into);
    }

    private static String traceOf(long id) {
        return id % 2 == 0 ? null : "trace" + id;
    }
}
