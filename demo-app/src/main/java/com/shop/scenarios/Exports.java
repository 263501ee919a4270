package com.shop.scenarios;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Builds a pool for each export, and forgets it. */
final class Exports {
    private Exports() {}

    private static String export(int order) throws InterruptedException, ExecutionException {
        ExecutorService pool = Executors.newFixedThreadPool(2, Staff.named("export"));
        return pool.submit(() -> "order," + order).get();
    }

    static void play() throws InterruptedException, ExecutionException {
        for (int order = 0; order < 40; order++) {
            export(order);
            Thread.sleep(50);
        }
        System.out.println("40 exports have left " + Thread.activeCount() + " threads.");
        System.exit(0);
    }
}
