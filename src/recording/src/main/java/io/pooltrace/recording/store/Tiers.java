package io.pooltrace.recording.store;

import io.pooltrace.recording.Order;
import io.pooltrace.recording.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * How coarse the windows of each age are. Each tier has a part of the room, and when it has outgrown that, its oldest
 * windows move down to the next. The last tier is one window for each series.
 */
final class Tiers {
    /** Windows as they were written. */
    static final int FINEST = 0;

    private static final long MINUTE = 60_000_000;
    private static final long[] LENGTH = {1, MINUTE, 60 * MINUTE, 24 * 60 * MINUTE, Long.MAX_VALUE};
    private static final int[] PERCENT_OF_ROOM = {20, 12, 8, 3};

    /** How finely a tier's load is measured over time, as a fraction of the room. */
    private static final int SLICES = 1024;

    /** A window is in the coarsest tier whose limit it does not end after. Limits only rise. */
    private final long[] limits = new long[LENGTH.length];

    Tiers() {
        Arrays.fill(limits, Long.MIN_VALUE);
    }

    int tierOf(Summary window) {
        int tier = limits.length - 1;
        while (tier > FINEST && window.time() > limits[tier]) {
            tier--;
        }
        return tier;
    }

    /** The start of the minute, hour or day that a window is merged into. */
    long periodOf(Summary window) {
        long length = LENGTH[tierOf(window)];
        return Math.floorDiv(window.time() - 1, length) * length;
    }

    private static final class Slice {
        long latest = Long.MIN_VALUE;
        long load;
    }

    /** Measures the windows of a file, and then moves the limits. */
    final class Survey {
        private final long room;
        private final List<List<Slice>> slices = new ArrayList<>();

        Survey(long room) {
            this.room = room;
            for (int tier = 0; tier < limits.length; tier++) {
                slices.add(new ArrayList<>(List.of(new Slice())));
            }
        }

        void add(Summary window, long load) {
            List<Slice> ofTier = slices.get(tierOf(window));
            Slice slice = ofTier.get(ofTier.size() - 1);
            slice.latest = Math.max(slice.latest, window.time());
            slice.load += load;
            if (slice.load > room / SLICES) {
                ofTier.add(new Slice());
            }
        }

        /** Returns whether any limit moved. */
        boolean moveLimits() {
            boolean moved = false;
            for (int tier = 0; tier < PERCENT_OF_ROOM.length; tier++) {
                List<Slice> newestFirst = slices.get(tier);
                Order.sort(newestFirst, (a, b) -> Long.compare(b.latest, a.latest));
                long left = room * PERCENT_OF_ROOM[tier] / 100;
                for (Slice slice : newestFirst) {
                    left -= slice.load;
                    if (left < 0 && slice.latest > limits[tier + 1]) {
                        limits[tier + 1] = slice.latest;
                        moved = true;
                    }
                }
            }
            return moved;
        }
    }
}
