package com.shop.findings;

import static com.shop.Script.sleep;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** Plays the case that its argument names, and exits before the watchdog has looked more than once or twice. */
public final class Brief {
    private Brief() {}

    public static void main(String[] args) {
        ExecutorService pool = Cases.bounded("brief", 1, 20);
        switch (args[0]) {
            case "deadlock" -> deadlocksUntilShutDown(pool);
            case "stranded" -> strandsAWaiter(pool);
            case "cancelled" -> fillsWithCancelled(pool);
            default -> stragglesDuringAHook(pool);
        }
        System.exit(0);
    }

    private static void deadlocksUntilShutDown(ExecutorService pool) {
        pool.submit(() -> pool.submit(() -> 1).get());
        sleep(2_000);
        pool.shutdownNow();
    }

    private static void strandsAWaiter(ExecutorService pool) {
        pool.execute(new Cases.Nap(60_000));
        Future<?> queued = pool.submit(new Cases.Nap(1));
        new Thread(() -> await(queued), "waiter").start();
        pool.shutdownNow();
        sleep(500);
    }

    private static void await(Future<?> future) {
        try {
            future.get();
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void fillsWithCancelled(ExecutorService pool) {
        pool.execute(new Cases.Nap(60_000));
        for (int i = 0; i < 20; i++) {
            pool.submit(new Cases.Nap(1)).cancel(false);
        }
        Cases.feed(pool, 15, 100, new Cases.Nap(1));
    }

    private static void stragglesDuringAHook(ExecutorService pool) {
        pool.execute(new Cases.Nap(1));
        Thread straggler = new Thread(() -> Cases.feed(pool, 1_000, 10, new Cases.Nap(1)));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            pool.shutdown();
            straggler.start();
            sleep(800);
        }));
    }
}
