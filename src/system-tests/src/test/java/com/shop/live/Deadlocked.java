package com.shop.live;

import com.shop.Script;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Has been stuck in three ways since before it says {@code stuck}: {@code reports} on its own queue, {@code front} and
 * {@code back} on each other, and {@code ledger} on two locks. Pool {@code burst} has many threads left from earlier.
 */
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
        throughARunningStage();
        onTwoLocks();
        leaveIdleThreads();
        Script.pause("stuck");
        System.exit(0);
    }

    private static void throughARunningStage() {
        ExecutorService front = Executors.newFixedThreadPool(1, Script.named("front"));
        ExecutorService back = Executors.newFixedThreadPool(1, Script.named("back"));
        CountDownLatch queued = new CountDownLatch(1);
        front.execute(() -> CompletableFuture.runAsync(
                        () -> {
                            CompletableFuture<String> last = CompletableFuture.supplyAsync(() -> "never", front);
                            queued.countDown();
                            last.join();
                        },
                        back)
                .join());
        Script.await(queued);
    }

    private static void onTwoLocks() {
        ExecutorService ledger = Executors.newFixedThreadPool(2, Script.named("ledger"));
        CountDownLatch holding = new CountDownLatch(2);
        Object[] accounts = {new Object(), new Object()};
        for (int i = 0; i < 3; i++) {
            int from = i % 2;
            ledger.execute(() -> {
                synchronized (accounts[from]) {
                    holding.countDown();
                    Script.await(holding);
                    synchronized (accounts[1 - from]) {
                        Script.say("transferred");
                    }
                }
            });
        }
        Script.await(holding);
    }

    private static void leaveIdleThreads() {
        ThreadPoolExecutor burst = new ThreadPoolExecutor(
                120, Integer.MAX_VALUE, 1, TimeUnit.HOURS, new SynchronousQueue<>(), Script.named("burst"));
        burst.prestartAllCoreThreads();
        burst.setCorePoolSize(0);
    }
}
