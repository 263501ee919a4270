package com.shop.scenarios;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A nightly job that returns from {@code main} without shutting its pool down. */
final class StockCount {
    private StockCount() {}

    static void play() throws InterruptedException, ExecutionException {
        ExecutorService pool = Executors.newFixedThreadPool(2, Staff.named("stock-count"));
        Future<Integer> front = pool.submit(() -> 120);
        Future<Integer> back = pool.submit(() -> 800);
        System.out.println("There are " + (front.get() + back.get()) + " items. The job is done.");

        Thread operator = new Thread(StockCount::losePatience, "operator");
        operator.setDaemon(true);
        operator.start();
    }

    private static void losePatience() {
        try {
            Thread.sleep(5_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        System.out.println("The operator stops it.");
        System.exit(0);
    }
}
