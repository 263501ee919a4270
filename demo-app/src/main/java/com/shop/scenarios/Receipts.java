package com.shop.scenarios;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Uses DiscardPolicy so that a rush can never make checkout fail. */
final class Receipts {
    private Receipts() {}

    static void play() throws InterruptedException {
        ExecutorService pool = new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(3),
                Staff.named("receipts"),
                new ThreadPoolExecutor.DiscardPolicy());
        List<Future<String>> receipts = new ArrayList<>();
        for (int order = 0; order < 10; order++) {
            receipts.add(pool.submit(Receipts::print));
        }
        Staff.sendHome(pool);
        System.out.println(receipts.stream().filter(Future::isDone).count() + " of 10 receipts were printed.");
    }

    private static String print() throws InterruptedException {
        Thread.sleep(150);
        return "Thank you";
    }
}
