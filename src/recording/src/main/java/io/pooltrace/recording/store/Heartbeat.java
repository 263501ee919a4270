package io.pooltrace.recording.store;

import io.pooltrace.recording.text.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/**
 * What a live run writes for those that cannot go by a lock: {@code MILLIS PLACE PID START}. The place is a boot and a
 * PID namespace of Linux, and the file itself. A reader in the same place looks for that very process, and any other
 * goes by the time.
 */
final class Heartbeat {
    private static final long FRESH_MILLIS = 15_000;
    private static final String UNKNOWN = "-";
    private static final int FIELDS = 4;
    private static final int MOST_DIGITS = 18;

    private final String process;

    /** For this process, writing to {@code file}. */
    Heartbeat(File file) {
        // Not Proc.pid(): /proc may be that of an outer namespace, where this process has another number.
        String pid = link("/proc/self");
        String start = startOf(pid);
        process = start.isEmpty()
                ? String.join(" ", UNKNOWN, UNKNOWN, UNKNOWN)
                : String.join(" ", place(file), pid, start);
    }

    /** Always of one length, so that it can be written over the last. */
    String now() {
        return System.currentTimeMillis() + " " + process + "\n";
    }

    /**
     * False too for a text that is no heartbeat.
     *
     * @param trustTime whether a recent time will do, where the process cannot be looked for
     */
    static boolean showsLife(String text, File file, boolean trustTime) {
        String[] fields = text.strip().split(" ", -1);
        if (fields.length != FIELDS
                || fields[0].length() > MOST_DIGITS
                || !Text.hasShape(fields[0], "*")
                || !Text.hasShape(fields[2], "*", UNKNOWN)) {
            return false;
        }
        if (!fields[1].equals(UNKNOWN) && fields[1].equals(place(file)) && seesOtherUsers()) {
            return startOf(fields[2]).equals(fields[3]);
        }
        return trustTime && Math.abs(System.currentTimeMillis() - Long.parseLong(fields[0])) < FRESH_MILLIS;
    }

    /** Under {@code hidepid} a missing process may merely be another user's. */
    private static boolean seesOtherUsers() {
        return new File("/proc/1/stat").canRead();
    }

    /** The inode tells the file from a copy of it. */
    private static String place(File file) {
        String boot = Proc.read(new File("/proc/sys/kernel/random/boot_id")).strip();
        String namespace = link("/proc/self/ns/pid");
        try {
            return boot.isEmpty() || namespace.equals(UNKNOWN)
                    ? UNKNOWN
                    : String.join("/", boot, namespace, inode(file));
        } catch (IOException deleted) {
            return UNKNOWN;
        }
    }

    /** From the file's key, {@code (dev=801,ino=42)}: the attribute {@code unix:ino} has initialisers of its own. */
    private static String inode(File file) throws IOException {
        String key = String.valueOf(
                Files.readAttributes(file.toPath(), BasicFileAttributes.class).fileKey());
        return key.substring(key.lastIndexOf('=') + 1).replace(")", "");
    }

    private static String link(String path) {
        try {
            return Files.readSymbolicLink(Path.of(path)).toString();
        } catch (IOException hidden) {
            return UNKNOWN;
        }
    }

    /** Empty for a process that has ended, even if its parent has not yet heard of that. */
    private static String startOf(String pid) {
        List<String> stat = Proc.stat(pid);
        return stat.isEmpty() || stat.get(Proc.STATE).equals("Z") ? "" : stat.get(Proc.START);
    }
}
