package com.shop;

import java.io.File;
import java.util.IdentityHashMap;
import java.util.zip.CRC32C;
import java.util.zip.ZipFile;
import net.bytebuddy.asm.Advice;

/**
 * {@link Batches} in a JVM where a thread runs out of memory for as long as the folder {@code
 * starved/NAME} exists, and then makes the folder {@code struck}. The argument says where: {@code loading} a class from
 * a jar, or {@code encoding}, both at a block's checksum and in making a new encoder.
 */
public final class StarvedThread {
    public static void main(String[] args) {
        if (args[0].equals("loading")) {
            Sabotage.apply(StarvedThread.class, "getInputStream", ZipFile.class);
        } else {
            Sabotage.apply(StarvedThread.class, "getValue", CRC32C.class);
            Sabotage.apply(StarvedThread.class, "init", IdentityHashMap.class);
        }
        Batches.main(args);
    }

    @Advice.OnMethodEnter
    static void starve() {
        if (new File("starved", Thread.currentThread().getName()).exists()) {
            new File("struck").mkdir();
            throw new OutOfMemoryError("Java heap space");
        }
    }
}
