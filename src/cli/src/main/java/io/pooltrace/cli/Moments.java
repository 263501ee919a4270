package io.pooltrace.cli;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads moments as people type them, against one run.
 *
 * @param end the run's last moment, from which {@code 5m} counts back; for a live run that is now
 */
record Moments(ZoneId zone, long start, long end, long now) {
    private static final long DAY = 86_400_000_000L;
    private static final String DATE =
            "(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)|(?<word>today|yesterday)";
    private static final String CLOCK = "(?<hour>\\d\\d?)(?=:|\\s*[ap]m)"
            + "(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?)?\\s*(?<half>[ap]m)?"
            + "\\s*(?<offset>z|utc|gmt|[+-]\\d\\d(?::?\\d\\d)?)?(?:\\[.+])?";
    private static final Pattern MOMENT = Pattern.compile("(?:" + DATE + ")?[t_\\s]*(?:" + CLOCK + ")?");

    /** A time of day is its latest occurrence in the run, or the one nearest to the run. */
    long since(String text) {
        return parse("--since", text, false, start, end);
    }

    /** A time of day is its first occurrence after {@code since}, if there is one; a date includes its whole day. */
    long until(String text, long since) {
        return since == Long.MIN_VALUE
                ? parse("--until", text, true, start, end)
                : parse("--until", text, true, Math.max(start, since), Math.min(end, since + DAY));
    }

    private long parse(String option, String typed, boolean upper, long from, long to) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        OptionalLong amount = TimeAmount.micros(text.replaceAll("^(\\+|-|now\\s*-|last\\s)|ago$", ""));
        if (amount.isPresent()) {
            return text.startsWith("+") ? start + amount.getAsLong() : end - amount.getAsLong();
        } else if (text.equals("now")) {
            return now;
        } else if (text.matches("@?(\\d{10}|\\d{13})")) {
            String digits = text.replace("@", "");
            return Long.parseLong(digits) * (digits.length() == 10 ? 1_000_000 : 1_000);
        }
        Matcher parts = MOMENT.matcher(text);
        String hint = "try 5m, 10:15, 2027-03-02 10:15 or 2027-03-02T10:15:01+08:00";
        try {
            if (parts.matches() && (date(parts) != null || parts.group("hour") != null)) {
                return moment(parts, upper, from, to);
            }
        } catch (DateTimeException e) {
            hint = String.valueOf(e.getMessage());
        }
        throw new BadInput(option + ": cannot read '" + typed + "' as a time; " + hint);
    }

    private long moment(Matcher parts, boolean upper, long from, long to) {
        LocalDate date = date(parts);
        if (date != null && parts.group("hour") == null) {
            return upper ? micros(date.plusDays(1).atStartOfDay(zone)) - 1 : micros(date.atStartOfDay(zone));
        }
        String offset = parts.group("offset");
        ZoneId in =
                offset == null ? zone : Character.isLetter(offset.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(offset);
        LocalTime time = time(parts);
        // The log shows milliseconds, and a line's own time as the upper bound must include that line.
        String fraction = parts.group("fraction");
        long rest = upper && fraction != null && fraction.length() == 3 ? 999 : 0;
        if (date != null) {
            return micros(date.atTime(time).atZone(in)) + rest;
        }
        LocalDate day = dateOf(to, in).plusDays(1);
        while (micros(day.atTime(time).atZone(in)) > to) {
            day = day.minusDays(1);
        }
        long before = micros(day.atTime(time).atZone(in));
        long after = micros(day.plusDays(1).atTime(time).atZone(in));
        return (from - before <= after - to ? before : after) + rest;
    }

    private @Nullable LocalDate date(Matcher parts) {
        String word = parts.group("word");
        if (word != null) {
            return dateOf(now, zone).minusDays(word.equals("today") ? 0 : 1);
        }
        return parts.group("year") == null
                ? null
                : LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"));
    }

    private static LocalTime time(Matcher parts) {
        int hour = number(parts, "hour");
        String half = parts.group("half");
        if (half != null && hour <= 12) {
            hour = hour % 12 + (half.equals("pm") ? 12 : 0);
        }
        String fraction = parts.group("fraction");
        int nanos = fraction == null ? 0 : Integer.parseInt(fraction + "0".repeat(9 - fraction.length()));
        return LocalTime.of(hour, number(parts, "minute"), number(parts, "second"), nanos);
    }

    private static int number(Matcher parts, String group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static LocalDate dateOf(long time, ZoneId in) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(time / 1_000), in);
    }

    private static long micros(ZonedDateTime time) {
        return time.toEpochSecond() * 1_000_000 + time.get(ChronoField.MICRO_OF_SECOND);
    }
}
