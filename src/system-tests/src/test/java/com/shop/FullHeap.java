package com.shop;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Every worker of pool {@code orders} dies of a full heap at once. It then needs them all back, to pass a barrier. */
public final class FullHeap {
    public static final int WORKERS = 4;

    private static final AtomicInteger DIED = new AtomicInteger();
    private static final AtomicInteger HOARDING = new AtomicInteger(WORKERS);
    private static volatile Object[] hoard;
    private static volatile boolean full;

    public static void main(String[] args) {
        ThreadFactory named = Script.named("orders");
        ExecutorService pool = Executors.newFixedThreadPool(WORKERS, task -> {
            Thread thread = named.newThread(task);
            thread.setUncaughtExceptionHandler((dying, thrown) -> DIED.incrementAndGet());
            return thread;
        });
        meet(pool);
        // The workers are idle meanwhile, so the JDK's classes for waiting are initialised while there is memory.
        Script.pause("ready");
        for (int i = 0; i < WORKERS; i++) {
            pool.execute(FullHeap::dieOnceFull);
        }
        // Links both calls that the wait below makes.
        Script.sleepWithoutMemory(DIED.get());
        for (int size = 1 << 14; size > 0; size /= 4) {
            try {
                hoard(size);
            } catch (OutOfMemoryError expected) {
                // A smaller piece may still fit.
            }
        }
        full = true;
        // A replacement can die too, so the deaths alone do not show that nobody hoards any more.
        while (DIED.get() < WORKERS || HOARDING.get() > 0) {
            Script.sleepWithoutMemory(1);
        }
        hoard = null;
        Script.pause("freed");
        meet(pool);
        Script.drain(pool);
    }

    private static void dieOnceFull() {
        while (!full) {
            Script.sleepWithoutMemory(1);
        }
        try {
            hoard(1);
        } finally {
            HOARDING.decrementAndGet();
        }
    }

    private static void hoard(int size) {
        while (true) {
            Object[] piece = new Object[size];
            piece[0] = hoard;
            hoard = piece;
        }
    }

    private static void meet(ExecutorService pool) {
        CountDownLatch all = new CountDownLatch(WORKERS);
        for (int i = 0; i < WORKERS; i++) {
            pool.execute(() -> {
                all.countDown();
                Script.await(all);
            });
        }
        Script.await(all);
    }
}
