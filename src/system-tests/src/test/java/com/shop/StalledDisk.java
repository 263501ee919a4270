package com.shop;

import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.util.concurrent.locks.LockSupport;
import net.bytebuddy.asm.Advice;

/** {@link Batches} in a JVM where a write to any file hangs for as long as the file {@code stalled} exists. */
public final class StalledDisk {
    public static void main(String[] args) throws ClassNotFoundException {
        Sabotage.apply(
                StalledDisk.class,
                "write",
                FileOutputStream.class,
                RandomAccessFile.class,
                Class.forName("sun.nio.ch.FileChannelImpl"));
        Batches.main(args);
    }

    /** The standard streams have no path. */
    @Advice.OnMethodEnter
    static void hang(@Advice.FieldValue("path") String path) {
        while (path != null && new java.io.File("stalled").exists()) {
            LockSupport.parkNanos(50_000_000);
        }
    }
}
