package com.shop;

import static net.bytebuddy.matcher.ElementMatchers.named;

import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.dynamic.loading.ClassReloadingStrategy;
import net.bytebuddy.implementation.Implementation;

/** {@link Batches} in a JVM where a write to any file hangs for as long as the file {@code stalled} exists. */
public final class StalledDisk {
    public static void main(String[] args) throws ClassNotFoundException {
        ByteBuddyAgent.install();
        for (Class<?> writer :
                List.of(FileOutputStream.class, RandomAccessFile.class, Class.forName("sun.nio.ch.FileChannelImpl"))) {
            new ByteBuddy()
                    .with(Implementation.Context.Disabled.Factory.INSTANCE)
                    .redefine(writer)
                    .visit(Advice.to(StalledDisk.class).on(named("write")))
                    .make()
                    .load(null, ClassReloadingStrategy.fromInstalledAgent());
        }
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
