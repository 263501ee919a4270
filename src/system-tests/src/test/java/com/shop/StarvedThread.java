package com.shop;

import java.io.File;
import java.util.zip.ZipFile;
import net.bytebuddy.asm.Advice;

/**
 * {@link Batches} in a JVM where a thread runs out of memory at each class that it loads from a jar, for as long as the
 * folder {@code starved/NAME} exists. It then makes the folder {@code struck}.
 */
public final class StarvedThread {
    public static void main(String[] args) {
        Sabotage.apply(StarvedThread.class, "getInputStream", ZipFile.class);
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
