package com.shop.report;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.shop.Script;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;

/** Ten million tasks in batches that fit the queue. Halfway, the queue fills once and one task is rejected. */
public final class Marathon {
    private static final int CAPACITY = 5_000;
    private static final int BATCH = 1_000;
    private static final int BATCHES = 10_000;

    public static void main(String[] args) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                1, 1, 0, SECONDS, new ArrayBlockingQueue<>(CAPACITY), Script.named("scans"), (task, full) -> {});
        Semaphore done = new Semaphore(0);
        for (int batch = 0; batch < BATCHES; batch++) {
            if (batch == BATCHES / 2) {
                overflow(pool, done);
            }
            for (int i = 1; i < BATCH; i++) {
                pool.execute(Thread::onSpinWait);
            }
            pool.execute(done::release);
            done.acquireUninterruptibly();
        }
        Script.drain(pool);
    }

    private static void overflow(ThreadPoolExecutor pool, Semaphore done) {
        CountDownLatch open = new CountDownLatch(1);
        pool.execute(() -> {
            done.release();
            Script.await(open);
        });
        done.acquireUninterruptibly();
        for (int i = 0; i <= CAPACITY; i++) {
            pool.execute(done::release);
        }
        open.countDown();
        done.acquireUninterruptibly(CAPACITY);
    }
}
