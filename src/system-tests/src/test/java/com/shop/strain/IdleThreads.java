package com.shop.strain;

import com.shop.Crowd;
import com.shop.Script;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Has thousands of threads that each submit once and then stay idle, and after that more work from new threads. */
public final class IdleThreads {
    public static final int IDLE = 6_000;
    public static final int LATER = 60_000;

    private static final int BATCH = 500;
    private static final int LATECOMERS = 3;

    public static void main(String[] args) throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(2, Script.named("orders"));
        Semaphore ran = new Semaphore(0);
        CountDownLatch never = new CountDownLatch(1);
        for (int i = 1; i <= IDLE; i++) {
            Runnable session = () -> {
                pool.execute(ran::release);
                Script.await(never);
            };
            Thread thread = new Thread(null, session, "session-" + i, 256 * 1024);
            thread.setDaemon(true);
            thread.start();
        }
        ran.acquire(IDLE);
        Script.pause("idle");

        Crowd.run(LATECOMERS, Script.named("customer"), () -> {
            for (int done = 0; done < LATER / LATECOMERS; done += BATCH) {
                for (int i = 0; i < BATCH; i++) {
                    pool.execute(ran::release);
                }
                ran.acquireUninterruptibly(BATCH);
            }
        });
        Script.drain(pool);
    }
}
