package io.pooltrace.recording.store;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Marks a run as live by a lock on an empty file, which the system lifts however the process ends.
 *
 * <p>Under POSIX, closing any descriptor of a file lifts all of the process's locks on it. So a lock that this process
 * holds is looked up in a table, and its file is never opened again. Only {@code tryLock} is used, because unlike
 * {@code lock} it does not close the channel when the thread is interrupted.
 */
final class RunLock implements Closeable {
    static final String NAME = "run.lock";

    private static final int ATTEMPTS = 50;
    private static final long RETRY_NANOS = 10_000_000;

    /** Where the file system has no locks, a run counts as live for this long after its last summary. */
    private static final long QUIET_MILLIS = 60_000;

    /** Canonical paths, each with its holder. Guards itself, and every opening of a lock file. */
    private static final Map<String, RunLock> HELD = new HashMap<>();

    private final String key;
    private final RandomAccessFile file;

    private RunLock(String key, RandomAccessFile file) {
        this.key = key;
        this.file = file;
    }

    static RunLock acquire(RunFolder folder) throws IOException {
        RunLock lock;
        synchronized (HELD) {
            lock = new RunLock(folder.file(NAME).getCanonicalPath(), folder.open(NAME));
            HELD.put(lock.key, lock);
        }
        try {
            // A reader holds the lock for a moment when it asks whether the run is live.
            for (int i = 0; i < ATTEMPTS && lock.file.getChannel().tryLock() == null; i++) {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        } catch (IOException ignored) {
            // The file system has no locks, which readers find out too.
        }
        return lock;
    }

    static boolean isHeld(File folder) {
        File lockFile = new File(folder, NAME);
        if (!lockFile.isFile()) {
            return false;
        }
        synchronized (HELD) {
            try {
                return HELD.containsKey(lockFile.getCanonicalPath()) || isHeldElsewhere(lockFile);
            } catch (OverlappingFileLockException heldByAnotherLoader) {
                return true;
            } catch (IOException noLocks) {
                long written = new File(folder, RunFolder.SUMMARIES).lastModified();
                return System.currentTimeMillis() - written < QUIET_MILLIS;
            }
        }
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
            file.close();
        }
    }
}
