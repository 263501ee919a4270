package io.pooltrace.cli;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code 500ms}, {@code 1h30m}, {@code 1.5 hours} or {@code PT5M} as microseconds. Also an option's converter. */
public final class TimeAmount implements ITypeConverter<Long> {
    private static final Pattern PART = Pattern.compile("\\G[\\s,]*(\\d+(?:\\.\\d+)?|\\.\\d+)\\s*([a-zµ]+)");

    /** A thousand years, which keeps arithmetic on times clear of overflow. */
    private static final BigDecimal LONGEST = BigDecimal.valueOf(365_000L * 86_400_000_000L);

    @Override
    public Long convert(String text) {
        return micros(text)
                .orElseThrow(() -> new TypeConversionException(
                        "'" + text + "' is not a length of time; give a unit, as in 500ms, 30s or 5m"));
    }

    static OptionalLong micros(String text) {
        String amount = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^pt", "");
        if (amount.equals("0")) {
            return OptionalLong.of(0);
        }
        Matcher part = PART.matcher(amount);
        BigDecimal total = BigDecimal.ZERO;
        int end = 0;
        while (part.find() && unit(part.group(2)) > 0) {
            total = total.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit(part.group(2)))));
            end = part.end();
        }
        boolean whole = end > 0 && end == amount.length();
        return whole ? OptionalLong.of(total.min(LONGEST).longValue()) : OptionalLong.empty();
    }

    private static long unit(String name) {
        return switch (name) {
            case "us", "µs", "micros", "microsecond", "microseconds" -> 1L;
            case "ms", "msec", "millis", "millisecond", "milliseconds" -> 1_000L;
            case "s", "sec", "secs", "second", "seconds" -> 1_000_000L;
            case "m", "min", "mins", "minute", "minutes" -> 60_000_000L;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000_000L;
            case "d", "day", "days" -> 86_400_000_000L;
            case "w", "week", "weeks" -> 604_800_000_000L;
            default -> 0;
        };
    }
}
