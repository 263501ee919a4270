package io.pooltrace.recording.text;

import io.pooltrace.capture.base.NotInlined;
import java.time.LocalDate;
import java.util.TimeZone;

/**
 * Writes times in one zone. It does without {@code DateTimeFormatter}, whose loading would slow a short program's exit
 * and whose speed would limit the log's. For one thread at a time.
 */
public final class Timestamps {
    private final TimeZone zone;
    private long second = Long.MIN_VALUE;
    private String dateAndTime = "";
    private String offset = "";
    private long millisecond = Long.MIN_VALUE;
    private String iso = "";

    public Timestamps(TimeZone zone) {
        this.zone = zone;
    }

    /** As {@code 2027-03-02T10:15:01.204+08:00}. */
    @NotInlined
    public String iso(long time) {
        long wanted = Math.floorDiv(time, 1_000);
        if (wanted != millisecond) {
            millisecond = wanted;
            int micros = moveTo(time);
            iso = appendDigits(new StringBuilder(dateAndTime).append('.'), micros / 1_000, 100)
                    .append(offset)
                    .toString();
        }
        return iso;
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

    StringBuilder appendMicros(StringBuilder out, long time) {
        int micros = moveTo(time);
        return appendDigits(out.append(dateAndTime).append('.'), micros, 100_000)
                .append(offset);
    }

    /** Returns the microseconds past the second. */
    @NotInlined
    private int moveTo(long time) {
        long wanted = Math.floorDiv(time, 1_000_000);
        if (wanted != second) {
            second = wanted;
            int offsetSeconds = zone.getOffset(wanted * 1_000) / 1_000;
            long local = wanted + offsetSeconds;
            int ofDay = Math.floorMod(local, 86_400);
            StringBuilder text = new StringBuilder().append(LocalDate.ofEpochDay(Math.floorDiv(local, 86_400)));
            appendHoursAndMinutes(text.append('T'), ofDay);
            dateAndTime = appendDigits(text.append(':'), ofDay % 60, 10).toString();
            StringBuilder sign = new StringBuilder(offsetSeconds < 0 ? "-" : "+");
            offset = appendHoursAndMinutes(sign, Math.abs(offsetSeconds)).toString();
        }
        return Math.floorMod(time, 1_000_000);
    }

    private static StringBuilder appendHoursAndMinutes(StringBuilder out, int seconds) {
        return appendDigits(appendDigits(out, seconds / 3_600, 10).append(':'), seconds / 60 % 60, 10);
    }

    @NotInlined
    private static StringBuilder appendDigits(StringBuilder out, int value, int highestPlace) {
        for (int place = highestPlace; place > 1 && value < place; place /= 10) {
            out.append('0');
        }
        return out.append(value);
    }
}
