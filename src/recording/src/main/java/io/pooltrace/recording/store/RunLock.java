package io.pooltrace.recording.store;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Marks a run as live by a lock on an empty file, which the system lifts however the process ends.
 *
 * <p>A lock needs a file channel, and the first channel makes the JDK read {@code java.net.preferIPv4Stack} once and for
 * all. So until the application has had that done, the file holds a {@link Heartbeat} instead.
 *
 * <p>Under POSIX, closing any descriptor of a file lifts all of the process's locks on it. So a lock that this process
 * holds is looked up in a table, and its file is never opened again. Only {@code tryLock} is used, because unlike
 * {@code lock} it does not close the channel when the thread is interrupted.
 */
final class RunLock implements Closeable {
    static final String NAME = "run.lock";

    private static final int ATTEMPTS = 50;
    private static final long RETRY_NANOS = 10_000_000;

    /** Where its lock cannot be tried, a run counts as live for this long after its last summary. */
    private static final long QUIET_MILLIS = 60_000;

    /** Canonical paths, each with its holder. Guards itself, and every opening of a lock file. */
    private static final Map<String, RunLock> HELD = new HashMap<>();

    private final String key;
    private final RandomAccessFile file;
    private final BooleanSupplier channelsAllowed;
    private @Nullable Heartbeat heartbeat;
    private boolean locked;

    private RunLock(String key, RandomAccessFile file, BooleanSupplier channelsAllowed) {
        this.key = key;
        this.file = file;
        this.channelsAllowed = channelsAllowed;
    }

    /** The run shows as live from the first {@link #renew}. */
    static RunLock open(RunFolder folder, BooleanSupplier channelsAllowed) throws IOException {
        synchronized (HELD) {
            RunLock lock = new RunLock(folder.file(NAME).getCanonicalPath(), folder.open(NAME), channelsAllowed);
            HELD.put(lock.key, lock);
            return lock;
        }
    }

    /** Call every second or so. */
    void renew() throws IOException {
        if (locked) {
            return;
        }
        if (channelsAllowed.getAsBoolean() && tryLock()) {
            file.setLength(0);
            locked = true;
            return;
        }
        if (heartbeat == null) {
            heartbeat = new Heartbeat();
        }
        file.seek(0);
        file.write(heartbeat.now());
    }

    private boolean tryLock() {
        try {
            // A reader holds the lock for a moment when it asks whether the run is live.
            for (int i = 0; i < ATTEMPTS; i++) {
                if (file.getChannel().tryLock() != null) {
                    return true;
                }
                LockSupport.parkNanos(RETRY_NANOS);
            }
        } catch (IOException ignored) {
            // The file system has no locks.
        }
        return false;
    }

    /** For a process of our own, where channels do no harm. */
    static boolean isHeld(File folder) {
        return isHeld(folder, true);
    }

    static boolean isHeld(File folder, boolean channelsAllowed) {
        File lockFile = new File(folder, NAME);
        if (!lockFile.isFile()) {
            return false;
        }
        synchronized (HELD) {
            try {
                if (HELD.containsKey(lockFile.getCanonicalPath())) {
                    return true;
                }
                // Read first: a heartbeat is erased only once the lock has been taken, or the run is over.
                String heartbeat = Proc.read(lockFile);
                if (!heartbeat.isEmpty()) {
                    return Heartbeat.showsLife(heartbeat);
                }
                return channelsAllowed ? isHeldElsewhere(lockFile) : wroteLately(folder);
            } catch (OverlappingFileLockException heldByAnotherLoader) {
                return true;
            } catch (IOException noLocks) {
                return wroteLately(folder);
            }
        }
    }

    private static boolean wroteLately(File folder) {
        return System.currentTimeMillis() - new File(folder, RunFolder.SUMMARIES).lastModified() < QUIET_MILLIS;
    }

    private static boolean isHeldElsewhere(File lockFile) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(lockFile, "r")) {
            return file.getChannel().tryLock(0, Long.MAX_VALUE, true) == null;
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD) {
            HELD.remove(key, this);
            try (file) {
                file.setLength(0);
            }
        }
    }
}
