package com.shop;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/** Has very many of what the argument names, then reports on its heap. */
public final class Multitudes {
    public static final int POOLS = 100_000;
    public static final int THREADS = 2_000;
    public static final int VIRTUAL_THREADS = 1_000_000;
    public static final int QUEUED = 400_000;

    public static void main(String[] args) throws Exception {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(2, 2, 0, SECONDS, new LinkedBlockingQueue<>(), Script.named("orders"));
        switch (args[0]) {
            case "ordinary" -> ordinary(pool);
            case "pools" -> pools();
            case "threads" -> threads(pool);
            case "virtual-threads" -> virtualThreads(pool);
            case "queued" -> queued(pool);
            default -> throw new IllegalArgumentException(args[0]);
        }
        Script.say("done");
        Heap.report();
        pool.shutdownNow();
    }

    /** Steady work, and a plug-in that is used once and unloaded while the pool lives on. */
    private static void ordinary(ThreadPoolExecutor pool) throws Exception {
        for (int i = 0; i < 20_000; i++) {
            pool.submit(() -> {}).get();
        }
        URL classes = Multitudes.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = Heap.watch(new URLClassLoader(new URL[] {classes}, null))) {
            Runnable plugIn = (Runnable)
                    loader.loadClass(PlugIn.class.getName()).getConstructor().newInstance();
            pool.submit(plugIn).get();
            pool.execute(Heap.watch(plugIn));
        }
    }

    /** One in ten gets a task, since starting a thread costs the test far more than the pool does. */
    private static void pools() {
        for (int i = 0; i < POOLS; i++) {
            ExecutorService pool = Executors.newFixedThreadPool(1, Script.named("scoped"));
            if (i % 10 == 0) {
                pool.execute(() -> {});
            }
            pool.shutdown();
            if (i % 10_000 == 9_990) {
                Heap.watch(pool);
                Heap.measure();
            }
        }
    }

    /** Every thread is both a worker of one pool and a submitter to another. */
    private static void threads(ThreadPoolExecutor pool) {
        ExecutorService crowd = Heap.watch(Executors.newCachedThreadPool(Script.named("crowd")));
        CountDownLatch arrived = new CountDownLatch(THREADS);
        CountDownLatch leave = new CountDownLatch(1);
        for (int i = 0; i < THREADS; i++) {
            crowd.execute(() -> {
                pool.execute(arrived::countDown);
                Script.await(leave);
            });
        }
        Script.await(arrived);
        Heap.measure();
        leave.countDown();
        Script.drain(crowd);
    }

    private static void virtualThreads(ThreadPoolExecutor pool) throws InterruptedException {
        ThreadFactory threads = Script.virtualThreads();
        int batch = 2_000;
        for (int done = 0; done < VIRTUAL_THREADS; done += batch) {
            CountDownLatch ran = Heap.watch(new CountDownLatch(batch));
            Crowd.run(batch, threads, () -> pool.execute(ran::countDown));
            Script.await(ran);
            if (done % 200_000 == 100_000) {
                Heap.measure();
            }
        }
    }

    private static void queued(ThreadPoolExecutor pool) {
        CountDownLatch never = new CountDownLatch(1);
        pool.execute(() -> Script.await(never));
        pool.execute(() -> Script.await(never));
        Script.pause("empty");
        Script.say("before", Heap.measure());
        for (int i = 0; i < QUEUED; i++) {
            pool.execute(never::countDown);
        }
    }

    /** Has a pool subclass, a task and an exception of its own, each of which would keep its loader alive. */
    public static final class PlugIn implements Runnable {
        @Override
        public void run() {
            ThreadPoolExecutor own =
                    new ThreadPoolExecutor(1, 1, 0, SECONDS, new LinkedBlockingQueue<>(), Script.named("plug-in")) {};
            own.submit(() -> {
                throw new IllegalStateException("unplugged") {};
            });
            Script.drain(own);
        }
    }
}
