package com.shop.bench;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The smallest program with a pool. It has no lambda, which would warm up machinery that an agent then gets free. */
public final class FirstTask implements Runnable {
    private FirstTask() {}

    public static void main(String[] args) {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        pool.execute(new FirstTask());
        pool.shutdown();
    }

    @Override
    public void run() {
        System.out.println("ran");
    }
}
