package io.pooltrace.recording.text;

import io.pooltrace.capture.base.NotInlined;
import java.util.TimeZone;

/** Writes times in one zone, working out the date only when the second changes. For one thread at a time. */
public final class Timestamps {
    private final TimeZone zone;
    private long second = Long.MIN_VALUE;
    private String dateAndTime = "";
    private String offset = "";

    public Timestamps(TimeZone zone) {
        this.zone = zone;
    }

    /** As {@code 2027-03-02T10:15:01.204+08:00}. */
    public String iso(long time) {
        return appendMillis(new StringBuilder(32), time).toString();
    }

    /** As {@code 2027-03-02 10:15:01}, which {@code --since} and {@code --until} accept. */
    public String plain(long time) {
        moveTo(time);
        return dateAndTime.replace('T', ' ');
    }

    /** As {@code 10:15:01}. */
    public String clock(long time) {
        moveTo(time);
        return dateAndTime.substring(dateAndTime.indexOf('T') + 1);
    }

    StringBuilder appendMillis(StringBuilder out, long time) {
        return append(out, moveTo(time), 1_000);
    }

    StringBuilder appendMicros(StringBuilder out, long time) {
        return append(out, moveTo(time), 1);
    }

    @NotInlined
    private StringBuilder append(StringBuilder out, int micros, int lowestPlace) {
        out.append(dateAndTime).append('.');
        for (int place = 100_000; place >= lowestPlace; place /= 10) {
            out.append((char) ('0' + micros / place % 10));
        }
        return out.append(offset);
    }

    /** Returns the microseconds past the second. */
    private int moveTo(long time) {
        long wanted = Math.floorDiv(time, 1_000_000);
        if (wanted != second) {
            beginSecond(wanted);
        }
        return (int) (time - wanted * 1_000_000);
    }

    @NotInlined
    private void beginSecond(long wanted) {
        int offsetSeconds = zone.getOffset(wanted * 1_000) / 1_000;
        dateAndTime = Dates.dateAndTime(wanted + offsetSeconds);
        offset = (offsetSeconds < 0 ? '-' : '+') + Dates.hoursAndMinutes(Math.abs(offsetSeconds));
        // Last, so that a full heap cannot leave this second with the text of another.
        second = wanted;
    }
}
