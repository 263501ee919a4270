package com.shop.harm;

import static java.util.concurrent.TimeUnit.DAYS;

import com.shop.Script;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/** Prints how often the application's own threads called the methods of its queues, tasks, futures and exceptions. */
@SuppressWarnings("serial")
public final class CountedCalls {
    private static final int CAPACITY = 6;
    private static final Map<String, Integer> CALLS = new ConcurrentSkipListMap<>();

    public static void main(String[] args) {
        for (BlockingQueue<Runnable> queue : List.of(new Linked(), new Array())) {
            use(queue);
        }
        CALLS.forEach(Script::say);
    }

    private static <T> T counted(String method, T result) {
        if (!Thread.currentThread().getName().startsWith("pooltrace")) {
            CALLS.merge(method, 1, Integer::sum);
        }
        return result;
    }

    private static void use(BlockingQueue<Runnable> queue) {
        ThreadFactory named = Script.named("orders");
        ThreadFactory quiet = body -> {
            Thread thread = named.newThread(body);
            thread.setUncaughtExceptionHandler((dead, thrown) -> {});
            return thread;
        };
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(1, 1, 1, DAYS, queue, quiet, (task, full) -> counted("rejected", task));
        for (int round = 1; round <= 5; round++) {
            CountDownLatch held = new CountDownLatch(1);
            CountDownLatch gate = new CountDownLatch(1);
            CountDownLatch done = new CountDownLatch(1);
            pool.execute(() -> {
                held.countDown();
                Script.await(gate);
            });
            Script.await(held);

            Promise cancelled = new Promise();
            pool.execute(cancelled);
            cancelled.cancel(false);
            pool.execute(new Promise());
            pool.execute(new Charge());
            pool.submit(new Charge());
            CompletableFuture.runAsync(new Charge(), pool);
            pool.execute(done::countDown);
            pool.execute(new Promise());
            pool.execute(new Charge());

            gate.countDown();
            Script.await(done);
        }
        Script.drain(pool);
    }

    private static final class Charge implements Runnable {
        @Override
        public void run() {
            throw new Declined();
        }

        @Override
        public int hashCode() {
            return counted("task.hashCode", 1);
        }

        @Override
        public boolean equals(Object other) {
            return counted("task.equals", this == other);
        }

        @Override
        public String toString() {
            return counted("task.toString", "charge");
        }
    }

    private static final class Promise extends FutureTask<Void> {
        Promise() {
            super(new Charge(), null);
        }

        @Override
        public boolean isCancelled() {
            return counted("future.isCancelled", super.isCancelled());
        }

        @Override
        public boolean isDone() {
            return counted("future.isDone", super.isDone());
        }
    }

    private static final class Declined extends RuntimeException {
        @Override
        public String getMessage() {
            return counted("exception.getMessage", "declined");
        }

        @Override
        public Throwable getCause() {
            return counted("exception.getCause", null);
        }

        @Override
        public StackTraceElement[] getStackTrace() {
            return counted("exception.getStackTrace", super.getStackTrace());
        }
    }

    /** {@code isEmpty} is left uncounted, since how often the pool itself asks depends on timing. */
    private static final class Linked extends LinkedBlockingQueue<Runnable> {
        Linked() {
            super(CAPACITY);
        }

        @Override
        public boolean isEmpty() {
            return super.size() == 0;
        }

        @Override
        public int size() {
            return counted("linked.size", super.size());
        }

        @Override
        public int remainingCapacity() {
            return counted("linked.remainingCapacity", super.remainingCapacity());
        }

        @Override
        public Iterator<Runnable> iterator() {
            return counted("linked.iterator", super.iterator());
        }
    }

    private static final class Array extends ArrayBlockingQueue<Runnable> {
        Array() {
            super(CAPACITY);
        }

        @Override
        public boolean isEmpty() {
            return super.size() == 0;
        }

        @Override
        public int size() {
            return counted("array.size", super.size());
        }

        @Override
        public int remainingCapacity() {
            return counted("array.remainingCapacity", super.remainingCapacity());
        }

        @Override
        public Iterator<Runnable> iterator() {
            return counted("array.iterator", super.iterator());
        }
    }
}
