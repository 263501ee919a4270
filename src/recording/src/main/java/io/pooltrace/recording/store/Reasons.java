package io.pooltrace.recording.store;

import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Puts a failure into a few words. Some of the JDK's give nothing but a path as their message. */
public final class Reasons {
    private Reasons() {}

    /** The recording and the log share this line, so that a fault which strikes both is said once. */
    public static String cannotWrite(File folder, Throwable failure) {
        return "cannot write in " + folder + ": " + of(failure) + "; writing resumes when that is possible";
    }

    static String of(Throwable failure) {
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        String reason = failure instanceof FileSystemException known ? known.getReason() : failure.getMessage();
        return reason != null && failure instanceof IOException ? reason : failure.toString();
    }
}
