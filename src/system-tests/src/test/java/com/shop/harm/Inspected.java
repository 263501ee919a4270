package com.shop.harm;

import static java.util.concurrent.TimeUnit.DAYS;

import com.shop.Script;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Takes a pool through its life, and has {@link PoolInspector} look at each stage. */
public final class Inspected {
    public static void main(String[] args) throws Exception {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(3, 4, 1, DAYS, new LinkedBlockingQueue<>(2), Script.named("orders"));
        Script.say("new", PoolInspector.describe(pool));
        CountDownLatch gate = new CountDownLatch(1);
        for (int i = 0; i < 6; i++) {
            pool.execute(() -> Script.await(gate));
        }
        Script.until(() -> pool.getActiveCount() == 4);
        Script.say("busy", PoolInspector.describe(pool));
        pool.shutdown();
        Script.say("shut down", PoolInspector.describe(pool));
        gate.countDown();
        Script.drain(pool);
        Script.say("terminated", PoolInspector.describe(pool));
    }
}
