package com.shop.live;

import com.shop.Script;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Both workers wait for tasks that are queued behind them, and have done so since before {@code stuck}. */
public final class Deadlocked {
    private Deadlocked() {}

    public static void main(String[] args) {
        ExecutorService pool = Executors.newFixedThreadPool(2, Script.named("reports"));
        CountDownLatch started = new CountDownLatch(2);
        CountDownLatch submitted = new CountDownLatch(2);
        for (int i = 0; i < 2; i++) {
            pool.submit(() -> {
                started.countDown();
                started.await();
                Future<String> part = pool.submit(() -> "part");
                submitted.countDown();
                return part.get();
            });
        }
        Script.await(submitted);
        Script.pause("stuck");
        pool.shutdownNow();
    }
}
