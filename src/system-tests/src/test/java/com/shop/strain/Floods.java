package com.shop.strain;

import static java.util.concurrent.TimeUnit.DAYS;

import com.shop.Crowd;
import com.shop.Script;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Gives a pool more than a million tasks at full speed, in the way that the argument names. */
public final class Floods {
    public static final int MAX_WORKERS = 5;
    public static final int HALF_REJECTED = 3 * 490_000;
    public static final int BACKLOG = 3_100_000;

    private static final int CAPACITY = 7_000;

    public static void main(String[] args) throws InterruptedException {
        switch (args[0]) {
            case "half-rejected" -> halfRejected();
            case "backlog" -> backlog();
            case "recycled-linked" -> recycled(new LinkedBlockingQueue<>());
            case "recycled-deque" -> recycled(new LinkedBlockingDeque<>());
            default -> throw new IllegalArgumentException(args[0]);
        }
        Script.pause("over");
    }

    private static void halfRejected() throws InterruptedException {
        BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>(CAPACITY);
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                2, MAX_WORKERS, 1, DAYS, queue, Script.named("orders"), new ThreadPoolExecutor.DiscardPolicy());
        LongAdder ran = new LongAdder();
        LongAdder submitted = new LongAdder();
        Runnable only = ran::increment;
        Crowd.run(3, Script.named("customer"), () -> {
            for (int done = 0; done < HALF_REJECTED / 3; done += 2 * CAPACITY) {
                for (int i = 0; i < 2 * CAPACITY; i++) {
                    pool.execute(only);
                }
                submitted.add(2 * CAPACITY);
                // Keeps the share that is rejected near a half, however the threads are scheduled.
                while (2 * ran.sum() < submitted.sum() && !queue.isEmpty()) {
                    Thread.yield();
                }
            }
        });
        Script.drain(pool);
        Script.say("ran", ran);
    }

    private static void backlog() {
        ExecutorService pool = Executors.newFixedThreadPool(1, Script.named("orders"));
        CountDownLatch never = new CountDownLatch(1);
        pool.execute(() -> Script.await(never));
        for (int i = 0; i < BACKLOG; i++) {
            pool.execute(never::countDown);
        }
        Script.say("returned", pool.shutdownNow().size());
        Script.drain(pool);
    }

    /** Each object is submitted again as soon as it has run. */
    private static void recycled(BlockingQueue<Runnable> queue) throws InterruptedException {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 1, DAYS, queue, Script.named("orders"));
        LongAccumulator longest = new LongAccumulator(Math::max, 0);
        Crowd.run(4, Script.named("customer"), () -> {
            Recycled[] own =
                    Stream.generate(() -> new Recycled(longest)).limit(4_000).toArray(Recycled[]::new);
            for (int lap = 0; lap < 70; lap++) {
                for (Recycled task : own) {
                    task.submitTo(pool);
                }
            }
        });
        Script.drain(pool);
        Script.say("longestWaitMicros", longest.get() / 1000);
    }

    private static final class Recycled implements Runnable {
        private final LongAccumulator longest;
        private long submittedNanos;
        private volatile boolean queued;

        Recycled(LongAccumulator longest) {
            this.longest = longest;
        }

        void submitTo(ExecutorService pool) {
            while (queued) {
                Thread.yield();
            }
            submittedNanos = System.nanoTime();
            queued = true;
            pool.execute(this);
        }

        @Override
        public void run() {
            longest.accumulate(System.nanoTime() - submittedNanos);
            queued = false;
        }
    }
}
