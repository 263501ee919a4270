package io.pooltrace.recording.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Finds a zone in the JDK's {@code lib/tzdb.dat}, for code that runs in the application's JVM. The JDK reads that whole
 * file in a static initialiser. That is too slow for the start, and if it met a full heap on one of our threads, the
 * application would have no time zones for good. {@code ZoneDatabaseTest} compares every zone with the JDK's.
 *
 * <pre>
 * | 1 | "TZDB" | versions | names | rule sets | a name's index and its rule set's, for each zone | ...
 * </pre>
 *
 * Each list starts with its count, and each text or rule set with its length, in 16 bits.
 */
public final class ZoneDatabase {
    private static final int FORMAT = 1;

    /** A JVM asks for its own zone again and again. Any thread may replace it. */
    private static volatile @Nullable TimeZone latest;

    private ZoneDatabase() {}

    /** Has the offsets of {@code TimeZone.getTimeZone(id)}, which it falls back on for an id such as {@code PST}. */
    public static TimeZone zone(String id) {
        TimeZone zone = latest;
        if (zone == null || !zone.getID().equals(id)) {
            zone = id.startsWith("GMT+") || id.startsWith("GMT-") ? fixed(id) : read(id);
            zone = zone == null ? TimeZone.getTimeZone(id) : zone;
            latest = zone;
        }
        return zone;
    }

    /** For {@code GMT+8}, {@code GMT+0530} and {@code GMT-03:30}. */
    private static @Nullable TimeZone fixed(String id) {
        String time = id.substring("GMT+".length());
        boolean hasMinutes = Text.hasShape(time, "#:##", "##:##", "###", "####");
        if (!hasMinutes && !Text.hasShape(time, "#", "##")) {
            return null;
        }
        int digits = Integer.parseInt(time.replace(":", ""));
        int hours = hasMinutes ? digits / 100 : digits;
        int minutes = hasMinutes ? digits % 100 : 0;
        int seconds = (hours * 60 + minutes) * 60;
        return hours > 23 || minutes > 59 ? null : new ZoneOffsets(id, id.startsWith("GMT-") ? -seconds : seconds);
    }

    private static @Nullable TimeZone read(String id) {
        try (InputStream in = new FileInputStream(new File(System.getProperty("java.home"), "lib/tzdb.dat"))) {
            ByteBuffer rules = rulesOf(id, ByteBuffer.wrap(in.readAllBytes()));
            return rules == null ? null : new ZoneOffsets(id, rules);
        } catch (IOException | RuntimeException missingOrChanged) {
            return null;
        }
    }

    private static @Nullable ByteBuffer rulesOf(String id, ByteBuffer file) {
        if (file.get() != FORMAT || !text(file, skip(file)).equals("TZDB") || skipList(file).length != 1) {
            return null;
        }
        int[] names = skipList(file);
        int[] ruleSets = skipList(file);
        for (int zones = file.getChar(); zones > 0; zones--) {
            int name = names[file.getChar()];
            int ruleSet = ruleSets[file.getChar()];
            if (file.getChar(name) == id.length() && text(file, name).equals(id)) {
                return file.position(ruleSet + Character.BYTES);
            }
        }
        return null;
    }

    /** Returns where each item starts. */
    private static int[] skipList(ByteBuffer file) {
        int[] starts = new int[file.getChar()];
        for (int i = 0; i < starts.length; i++) {
            starts[i] = skip(file);
        }
        return starts;
    }

    private static int skip(ByteBuffer file) {
        int start = file.position();
        file.position(start + Character.BYTES + file.getChar(start));
        return start;
    }

    private static String text(ByteBuffer file, int start) {
        byte[] bytes = new byte[file.getChar(start)];
        file.get(start + Character.BYTES, bytes);
        return new String(bytes, UTF_8);
    }
}
