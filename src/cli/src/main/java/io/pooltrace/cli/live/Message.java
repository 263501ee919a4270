package io.pooltrace.cli.live;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Properties;

/**
 * A request to the agent, or its reply. Both travel through the JVM's attach mechanism, so there is no port and no file:
 * a request is the agent's argument, and the reply is one of the JVM's agent properties.
 *
 * <p>Versions tell each other apart by it, so the first line, both property names and the keys {@code id} and {@code
 * version} must never change.
 */
public final class Message {
    /** Set in a JVM that has our agent. */
    public static final String VERSION_PROPERTY = "pooltrace.version";

    /** With the request's id after it. */
    public static final String REPLY_PROPERTY = "pooltrace.reply.";

    private static final String FIRST_LINE = "#pooltrace\n";

    private final Properties fields = new Properties();

    public static boolean isOne(String text) {
        return text.startsWith(FIRST_LINE);
    }

    public static Message parse(String text) {
        Message message = new Message();
        try {
            message.fields.load(new StringReader(text));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return message;
    }

    public Message with(String key, Object value) {
        fields.setProperty(key, value.toString());
        return this;
    }

    /** Adds to the {@link #lines} of {@code key}. */
    public void add(String key, String line) {
        with(key, text(key) + line + "\n");
    }

    public boolean has(String key) {
        return fields.containsKey(key);
    }

    /** Empty if absent. */
    public String text(String key) {
        return fields.getProperty(key, "");
    }

    public List<String> lines(String key) {
        return text(key).lines().toList();
    }

    public long number(String key) {
        return Long.parseLong(text(key));
    }

    public boolean isTrue(String key) {
        return Boolean.parseBoolean(text(key));
    }

    /** Not {@code Properties.store}, whose date would settle the application's default time zone. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(FIRST_LINE);
        for (String key : fields.stringPropertyNames()) {
            String value = text(key).replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
            text.append(key).append('=').append(value).append('\n');
        }
        return text.toString();
    }
}
