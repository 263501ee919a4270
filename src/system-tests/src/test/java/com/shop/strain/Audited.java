package com.shop.strain;

import static java.util.concurrent.TimeUnit.DAYS;

import com.shop.Script;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Submits one task 12 times to {@code orders}, whose queue and thread factory submit the same object to {@code audit}:
 * the queue at each of 10 offers, and the factory for each of 3 threads. No task ends before the last is submitted.
 */
public final class Audited {
    @SuppressWarnings("serial")
    public static void main(String[] args) {
        CountDownLatch gate = new CountDownLatch(1);
        Runnable task = () -> Script.await(gate);
        ThreadPoolExecutor.DiscardPolicy discard = new ThreadPoolExecutor.DiscardPolicy();
        ThreadPoolExecutor audit =
                new ThreadPoolExecutor(1, 1, 1, DAYS, new LinkedBlockingQueue<>(7), Script.named("audit"), discard);

        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>(5) {
            @Override
            public boolean offer(Runnable offered) {
                audit.execute(task);
                return super.offer(offered);
            }
        };
        ThreadFactory named = Script.named("orders");
        ThreadFactory factory = body -> {
            audit.execute(task);
            return named.newThread(body);
        };
        ThreadPoolExecutor orders = new ThreadPoolExecutor(2, 3, 1, DAYS, queue, factory, discard);
        for (int i = 0; i < 12; i++) {
            orders.execute(task);
        }
        gate.countDown();
        Script.drain(orders);
        Script.drain(audit);
    }
}
