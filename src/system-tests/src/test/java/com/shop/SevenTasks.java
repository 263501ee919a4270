package com.shop;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Takes pool {@code orders} through all five decisions, then says "idle" and waits for the test. */
public final class SevenTasks {
    public static void main(String[] args) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                2, 4, 100, TimeUnit.MILLISECONDS, new ArrayBlockingQueue<>(2), Script.named("orders"));
        CountDownLatch release = new CountDownLatch(1);
        for (int i = 1; i <= 7; i++) {
            try {
                pool.execute(() -> Script.await(release));
            } catch (RejectedExecutionException e) {
                Script.say("rejected", i);
            }
        }
        release.countDown();
        Script.until(() -> pool.getCompletedTaskCount() == 6 && pool.getPoolSize() == 2);
        Script.pause("idle");
        Script.drain(pool);
        Script.say("completed", pool.getCompletedTaskCount());
    }
}
