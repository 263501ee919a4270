package com.shop.agent.guest;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs three tasks on each of the pools {@code plain} and {@code subclass}. It needs nothing outside its package and
 * nothing that Java 1.1 could not express, so tests move it into modules, bundles and ancient class files.
 */
public final class Guest {
    public static void main(String[] args) throws InterruptedException {
        use(new ThreadPoolExecutor(
                1, args.length > 0 ? 2 : 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new Work("plain")));
        Counting counting = new Counting();
        use(counting);
        System.out.println("hooked=" + counting.hooked);
    }

    static void use(ExecutorService pool) throws InterruptedException {
        for (int i = 0; i < 3; i++) {
            pool.execute(new Work("task"));
        }
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.DAYS);
    }

    static final class Counting extends ThreadPoolExecutor {
        volatile int hooked;

        Counting() {
            super(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), new Work("subclass"));
        }

        @Override
        protected void afterExecute(Runnable task, Throwable thrown) {
            super.afterExecute(task, thrown);
            hooked++;
        }
    }

    static final class Work implements ThreadFactory, Runnable {
        final String name;

        Work(String name) {
            this.name = name;
        }

        @Override
        public Thread newThread(Runnable worker) {
            return new Thread(worker, name + "-1");
        }

        @Override
        public void run() {}
    }
}
