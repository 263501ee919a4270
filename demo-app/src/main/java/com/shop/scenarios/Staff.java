package com.shop.scenarios;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The shop's threads. */
final class Staff {
    private Staff() {}

    /** Makes threads named {@code job-1}, {@code job-2} and so on. */
    static ThreadFactory named(String job) {
        AtomicInteger count = new AtomicInteger();
        return task -> new Thread(task, job + "-" + count.incrementAndGet());
    }

    /** Lets the pool finish its work. */
    static void sendHome(ExecutorService pool) throws InterruptedException {
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
    }
}
