package com.shop;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs ten tasks in pool {@code orders} and ends in the way that the argument names. */
public final class Endings {
    private static final List<byte[]> HOARD = new ArrayList<>();
    private static final ExecutorService POOL = Executors.newFixedThreadPool(2, Script.named("orders"));

    public static void main(String[] args) {
        switch (args[0]) {
            case "return" -> runTen();
            case "exit" -> {
                runTen();
                System.exit(3);
            }
            case "throw" -> {
                runTen();
                throw new IllegalStateException("closed for stocktaking");
            }
            case "hook" -> drainInHook();
            case "out-of-memory" -> {
                runTen();
                Script.pause("ready");
                hoard();
            }
            case "recover" -> recoverFromFullHeap();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void runTen() {
        submit(10, () -> {});
        Script.drain(POOL);
    }

    private static void submit(int tasks, Runnable task) {
        for (int i = 0; i < tasks; i++) {
            POOL.execute(task);
        }
    }

    private static void drainInHook() {
        CountDownLatch exiting = new CountDownLatch(1);
        submit(5, () -> Script.await(exiting));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            // An agent that flushed in an ordinary hook of its own would be done by now.
            Script.sleep(500);
            exiting.countDown();
            submit(5, () -> {});
            Script.drain(POOL);
        }));
        Script.pause("ready");
        System.exit(0);
    }

    private static void hoard() {
        while (true) {
            HOARD.add(new byte[1024]);
        }
    }

    private static void recoverFromFullHeap() {
        submit(5, () -> {});
        Script.pause("ready");
        Script.sleepWithoutMemory(1);
        try {
            hoard();
        } catch (OutOfMemoryError full) {
            // Long enough for every background thread to run into the full heap too.
            Script.sleepWithoutMemory(1500);
            HOARD.clear();
        }
        submit(5, () -> {});
        Script.drain(POOL);
    }
}
