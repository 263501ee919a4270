package io.pooltrace.recording.text;

import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Task;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** {@code TIME LEVEL pool [thread] event name=value ... (reason) name=value ...} */
final class TextFormat extends EventFormat {
    /** The thread and the event are padded together, so that the fields of most lines start in one column. */
    private static final int THREAD_AND_EVENT_WIDTH = 32;

    /** By length, since appending a whole string is much faster than appending part of one. */
    private static final String[] SPACES = new String[THREAD_AND_EVENT_WIDTH];

    static {
        for (int length = 0; length < SPACES.length; length++) {
            SPACES[length] = " ".repeat(length);
        }
    }

    private final StringBuilder out = new StringBuilder(256);
    private final Timestamps timestamps;
    private final SafeTexts names = new SafeTexts(false);
    private final SafeTexts values = new SafeTexts(true);
    private int padding;

    private TextFormat(TimeZone zone) {
        timestamps = new Timestamps(zone);
    }

    /** Returns the supertype so that verifying a caller does not load this class. */
    static EventFormat in(TimeZone zone) {
        return new TextFormat(zone);
    }

    @Override
    @NotInlined
    void begin(Event event, @Nullable String poolName) {
        out.setLength(0);
        timestamps.appendMillis(out, event.time()).append(isWarning(event) ? " WARN  " : " INFO  ");
        out.append(poolName == null ? "-" : names.of(poolName)).append(' ');
        int start = out.length();
        String thread = event.thread();
        out.append('[').append(thread == null ? "pooltrace" : names.of(thread)).append("] ");
        out.append(event.type().label());
        padding = Math.max(0, THREAD_AND_EVENT_WIDTH - (out.length() - start));
        Task task = event.task();
        if (task != null) {
            number("task", task.id() == Task.NONE ? Event.UNKNOWN : task.id());
        }
    }

    @NotInlined
    private StringBuilder next() {
        if (padding > 0) {
            out.append(SPACES[padding]);
            padding = 0;
        }
        return out.append(' ');
    }

    @NotInlined
    private StringBuilder field(String name) {
        return next().append(name).append('=');
    }

    @Override
    @NotInlined
    void number(String name, long value) {
        if (value < 0) {
            word(name, Text.UNKNOWN);
        } else {
            field(name).append(value);
        }
    }

    @Override
    void limit(String name, int value) {
        word(name, Text.limit(value));
    }

    @Override
    @NotInlined
    void duration(String textName, String jsonName, long micros) {
        Text.appendDuration(field(textName), micros);
    }

    @Override
    void flag(String textName, String jsonName) {
        word(textName, "true");
    }

    @Override
    @NotInlined
    void queue(int depth, int capacity) {
        number("queue", depth);
        if (capacity >= 0) {
            out.append('/').append(Text.limit(capacity));
        }
    }

    @Override
    @NotInlined
    void word(String name, String value) {
        field(name).append(value);
    }

    @Override
    void text(String name, String value) {
        word(name, values.of(value));
    }

    @Override
    @NotInlined
    void reason(String reason) {
        next().append('(').append(names.of(reason)).append(')');
    }

    @Override
    void sentence(String text) {
        next().append(Text.safe(text));
    }

    @Override
    String end() {
        return out.toString();
    }

    /** Remembers recent texts, because the same few names make up most of every line. */
    private static final class SafeTexts {
        private static final int SLOTS = 64;

        private final String[] raw = new String[SLOTS];
        private final String[] safe = new String[SLOTS];
        private final boolean quoteWhereNeeded;

        SafeTexts(boolean quoteWhereNeeded) {
            this.quoteWhereNeeded = quoteWhereNeeded;
        }

        @NotInlined
        String of(String text) {
            int slot = text.hashCode() & (SLOTS - 1);
            if (!text.equals(raw[slot])) {
                raw[slot] = text;
                safe[slot] = Text.safe(quoteWhereNeeded ? quoted(text) : text);
            }
            return safe[slot];
        }

        /** Quotes keep a value with spaces from passing for further fields. */
        private static String quoted(String text) {
            if (!text.isEmpty() && text.indexOf(' ') < 0 && text.indexOf('"') < 0) {
                return text;
            }
            return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }
    }
}
