package io.pooltrace.recording.text;

import java.nio.ByteBuffer;
import java.util.Date;
import java.util.TimeZone;

/**
 * A zone from the {@link ZoneDatabase}. It knows its id and its offset at any moment, which is all that
 * {@link Timestamps} asks. The encoding is the documented serial form of {@code java.time.zone.ZoneRules}.
 */
@SuppressWarnings("serial")
final class ZoneOffsets extends TimeZone {
    private static final int RULE_SET = 1;
    private static final int QUARTER_HOUR = 900;

    /** 1825-01-01, from which short times count their quarters of an hour. */
    private static final long SHORT_TIME_ORIGIN = -4_575_744_000L;

    // In seconds. An offset holds until the change with the same index, and the yearly changes follow the last.
    private final long[] changes;
    private final int[] offsets;
    private final YearlyChange[] yearly;

    ZoneOffsets(String id, int fixedSeconds) {
        setID(id);
        changes = new long[0];
        offsets = new int[] {fixedSeconds};
        yearly = new YearlyChange[0];
    }

    ZoneOffsets(String id, ByteBuffer in) {
        setID(id);
        if (in.get() != RULE_SET) {
            throw new IllegalArgumentException("no rule set");
        }
        // The history of standard time comes first, and then that of the clock on the wall.
        readOffsets(in, readTimes(in).length + 1);
        changes = readTimes(in);
        offsets = readOffsets(in, changes.length + 1);
        yearly = new YearlyChange[in.get()];
        for (int i = 0; i < yearly.length; i++) {
            yearly[i] = new YearlyChange(in);
        }
    }

    private static long[] readTimes(ByteBuffer in) {
        long[] times = new long[in.getInt()];
        for (int i = 0; i < times.length; i++) {
            int high = in.get() & 0xFF;
            times[i] =
                    high == 0xFF ? in.getLong() : SHORT_TIME_ORIGIN + (long) (high << 16 | in.getChar()) * QUARTER_HOUR;
        }
        return times;
    }

    private static int[] readOffsets(ByteBuffer in, int count) {
        int[] seconds = new int[count];
        for (int i = 0; i < count; i++) {
            int quarters = in.get();
            seconds[i] = quarters == Byte.MAX_VALUE ? in.getInt() : quarters * QUARTER_HOUR;
        }
        return seconds;
    }

    @Override
    public int getOffset(long millis) {
        long second = Math.floorDiv(millis, 1_000);
        int passed = changes.length;
        while (passed > 0 && changes[passed - 1] > second) {
            passed--;
        }
        int offset = offsets[passed];
        if (passed == changes.length) {
            int thisYear = Dates.yearOf(Math.floorDiv(second, Dates.SECONDS_A_DAY));
            for (int year = thisYear - 1; year <= thisYear + 1; year++) {
                for (YearlyChange change : yearly) {
                    long at = change.secondIn(year);
                    if (at <= second && (passed == 0 || at > changes[passed - 1])) {
                        offset = change.after;
                    }
                }
            }
        }
        return offset * 1_000;
    }

    @Override
    public int getOffset(int era, int year, int month, int day, int dayOfWeek, int millis) {
        throw new UnsupportedOperationException();
    }

    @Override
    public int getRawOffset() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void setRawOffset(int millis) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean useDaylightTime() {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean inDaylightTime(Date date) {
        throw new UnsupportedOperationException();
    }

    /**
     * Such as "the last Sunday of March at 01:00 UTC". A field whose bits are all set has its value after the word.
     *
     * <pre>
     * | month 4 | day + 32 6 | weekday 3 | hour 5 | clock 2 | standard offset 8 | saving before 2 | saving after 2 |
     * </pre>
     */
    private static final class YearlyChange {
        private static final int UTC_CLOCK = 0;
        private static final int WALL_CLOCK = 1;

        final int after;

        private final int month;

        /** Negative counts back from the month's end, and then the weekday is looked for backwards too. */
        private final int day;

        /** Zero for any. */
        private final int weekday;

        private final int secondsFromUtcMidnight;

        YearlyChange(ByteBuffer in) {
            int word = in.getInt();
            month = word >>> 28;
            day = (word >>> 22 & 63) - 32;
            weekday = word >>> 19 & 7;
            int hour = word >>> 14 & 31;
            int time = hour == 31 ? in.getInt() : hour * 3_600;
            int quarters = word >>> 4 & 255;
            int standard = quarters == 255 ? in.getInt() : (quarters - 128) * QUARTER_HOUR;
            int before = withSaving(standard, word >>> 2 & 3, in);
            after = withSaving(standard, word & 3, in);
            int clock = word >>> 12 & 3;
            secondsFromUtcMidnight = time - (clock == UTC_CLOCK ? 0 : clock == WALL_CLOCK ? before : standard);
        }

        private static int withSaving(int standard, int halfHours, ByteBuffer in) {
            return halfHours == 3 ? in.getInt() : standard + halfHours * 2 * QUARTER_HOUR;
        }

        long secondIn(int year) {
            long date = day < 0 ? Dates.firstDay(year, month + 1) + day : Dates.firstDay(year, month) + day - 1;
            while (weekday != 0 && Dates.weekday(date) != weekday) {
                date += day < 0 ? -1 : 1;
            }
            return date * Dates.SECONDS_A_DAY + secondsFromUtcMidnight;
        }
    }
}
