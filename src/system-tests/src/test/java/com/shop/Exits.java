package com.shop;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;

/** Sends five million tasks, in batches, down the exit that the argument names. None of them reaches a worker. */
public final class Exits {
    public static final int TASKS = 5_000_000;
    public static final int BATCH = 10_000;

    private final String exit;
    private final CountDownLatch release = new CountDownLatch(1);
    private ThreadPoolExecutor pool;
    private long rejected;
    private long ran;

    private Exits(String exit) {
        this.exit = exit;
    }

    public static void main(String[] args) {
        new Exits(args[0]).run();
    }

    private void run() {
        open();
        for (int batch = 0; batch < TASKS / BATCH; batch++) {
            List<Runnable> tasks =
                    Stream.<Runnable>generate(() -> () -> ran++).limit(BATCH).toList();
            Heap.watch(tasks.get(BATCH - 1));
            tasks.forEach(this::submit);
            switch (exit) {
                case "remove" -> tasks.forEach(pool::remove);
                case "clear" -> pool.getQueue().clear();
                case "shutdownNow" -> {
                    Heap.watch(pool).shutdownNow();
                    open();
                }
                default -> {}
            }
            if (batch % 100 == 50) {
                Heap.measure();
            }
        }
        pool.getQueue().clear();
        Script.say("refused", rejected);
        Script.say("ran", ran);
        Heap.report();
        release.countDown();
        Script.drain(pool);
    }

    /** A pool whose one worker is blocked. Under a rejection policy its queue is full as well. */
    private void open() {
        RejectedExecutionHandler policy = switch (exit) {
            case "abort" -> new ThreadPoolExecutor.AbortPolicy();
            case "discard" -> new ThreadPoolExecutor.DiscardPolicy();
            case "discard-oldest" -> new ThreadPoolExecutor.DiscardOldestPolicy();
            case "caller-runs" -> new ThreadPoolExecutor.CallerRunsPolicy();
            default -> null;
        };
        pool = new ThreadPoolExecutor(
                1, 1, 0, SECONDS, new LinkedBlockingQueue<>(policy == null ? BATCH : 1), Script.named("orders"));
        pool.execute(() -> Script.await(release));
        if (policy != null) {
            pool.setRejectedExecutionHandler(policy);
            pool.execute(() -> {});
        }
    }

    private void submit(Runnable task) {
        try {
            pool.execute(task);
        } catch (RejectedExecutionException e) {
            rejected++;
        }
    }
}
