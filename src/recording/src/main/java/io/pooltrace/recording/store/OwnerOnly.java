package io.pooltrace.recording.store;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;

/** Makes folders and files that other users cannot read. It opens no channel, for the reason in {@link RunLock}. */
public final class OwnerOnly {
    private OwnerOnly() {}

    /** Also makes missing parents. Those that exist keep their permissions. */
    public static void createFolder(File folder) throws IOException {
        createMissing(folder);
        // Another thread may be between making it and restricting it.
        restrict(folder, true);
    }

    private static void createMissing(File directory) throws IOException {
        if (directory.isDirectory()) {
            return;
        }
        if (directory.isFile()) {
            throw new IOException(directory + " is a file, not a directory");
        }
        File parent = directory.getParentFile();
        if (parent != null) {
            createMissing(parent);
        }
        if (!directory.mkdir()) {
            // This call gives a reason, and accepts that another process was faster.
            Files.createDirectories(directory.toPath());
        }
        restrict(directory, true);
    }

    /** Opens a file in such a folder, creating it if need be. */
    public static RandomAccessFile open(File file) throws IOException {
        RandomAccessFile opened = new RandomAccessFile(file, "rw");
        restrict(file, false);
        return opened;
    }

    /** A file system without permissions refuses these calls, which is no reason not to record. */
    private static void restrict(File file, boolean directory) {
        file.setReadable(false, false);
        file.setReadable(true, true);
        file.setWritable(false, false);
        file.setWritable(true, true);
        if (directory) {
            file.setExecutable(false, false);
            file.setExecutable(true, true);
        }
    }
}
