package io.pooltrace.cli.report;

import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A pool's chart at one resolution. It joins the bins that it is given into rows a step wide, and passes each on to the
 * next coarser layer. Once it outgrows its room it keeps only the rows near an incident, so memory stays bounded.
 */
final class Layer {
    /** A finished bin. */
    record Row(long from, long to, String values) {
        /** What its two times and its punctuation take in the page. */
        private static final int OVERHEAD_BYTES = 16;

        int bytes() {
            return values.length() + OVERHEAD_BYTES;
        }
    }

    /** A corrected wall clock moves the ends of windows off the whole second, which must not chain them together. */
    private static final long CLOCK_SLACK_MICROS = 500_000;

    final long step;

    private final @Nullable Layer coarser;
    private final long room;
    private final List<Span> focus;
    private final List<Row> rows = new ArrayList<>();
    private long bytes;
    private boolean whole = true;

    /** The row being filled. Between rows it is an empty bin, which holds the time and the levels. */
    private @Nullable Bin open;

    /** Where the row being filled will end. */
    private long openUntil;

    Layer(long step, @Nullable Layer coarser, long room, List<Span> focus) {
        this.step = step;
        this.coarser = coarser;
        this.room = room;
        this.focus = focus;
    }

    /** Starts a stretch of bins, here and in the coarser layers. */
    void begin(long from, Settings settings, Gauges level) {
        open = Bin.quiet(from, from, settings, level);
        openUntil = from;
        if (coarser != null) {
            coarser.begin(from, settings, level);
        }
    }

    /** Bins come in time order. One that is wider than a step, as an old window is, stays that wide. */
    void add(Bin bin) {
        long slack = Math.min(CLOCK_SLACK_MICROS, (bin.to() - bin.from()) / 2);
        long from = floor(bin.from() + slack);
        if (from >= openUntil) {
            closeUntil(from);
        }
        openUntil = Math.max(openUntil, Math.max(from, floor(bin.to() - slack - 1)) + step);
        open = Objects.requireNonNull(open).plus(bin);
    }

    /** Ends the stretch, here and in the coarser layers. */
    void end(long to) {
        openUntil =
                Math.min(openUntil, Math.max(to, Objects.requireNonNull(open).from() + 1));
        closeUntil(to);
        if (coarser != null) {
            coarser.end(to);
        }
    }

    private void closeUntil(long time) {
        Bin closed = Objects.requireNonNull(open).endingAt(openUntil);
        if (closed.from() < closed.to()) {
            keep(closed);
            if (coarser != null) {
                coarser.add(closed);
            }
        }
        if (time > openUntil) {
            keep(Bin.quiet(openUntil, time, closed.settings(), closed.last()));
            openUntil = time;
        }
        open = Bin.quiet(openUntil, openUntil, closed.settings(), closed.last());
    }

    private long floor(long time) {
        return time - Math.floorMod(time, step);
    }

    private void keep(Bin bin) {
        if (whole || inFocus(bin.from(), bin.to())) {
            Row row = new Row(bin.from(), bin.to(), bin.values());
            rows.add(row);
            bytes += row.bytes();
        }
        if (whole && bytes > room) {
            narrow();
        }
    }

    private boolean inFocus(long from, long to) {
        for (Span span : focus) {
            if (span.overlaps(from, to)) {
                return true;
            }
        }
        return false;
    }

    /** Keeps only the rows near an incident. */
    void narrow() {
        whole = false;
        rows.removeIf(row -> !inFocus(row.from(), row.to()));
        bytes = rows.stream().mapToLong(Row::bytes).sum();
    }

    /** Removes the rows that reach into {@code span}, so that a coarser layer shows there. */
    void erase(Span span) {
        for (int i = rows.size() - 1; i >= 0 && rows.get(i).to() > span.from(); i--) {
            if (rows.get(i).from() < span.to()) {
                bytes -= rows.remove(i).bytes();
            }
        }
    }

    boolean isWhole() {
        return whole;
    }

    long bytes() {
        return bytes;
    }

    List<Row> rows() {
        return rows;
    }
}
