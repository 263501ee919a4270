package com.shop;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;

/** Takes pools through every kind of event. Each step waits until all workers are at rest, so runs are alike. */
public final class LockStep {
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final List<Held> held = new ArrayList<>();
    private final ThreadPoolExecutor pool;

    private LockStep(String name, int core, int max, RejectedExecutionHandler handler) {
        ThreadFactory names = Script.named(name);
        ThreadFactory factory = worker -> {
            Thread thread = names.newThread(worker);
            thread.setUncaughtExceptionHandler((dead, thrown) -> Script.say("uncaught", thrown.getMessage()));
            threads.add(thread);
            return thread;
        };
        pool = new ThreadPoolExecutor(core, max, 1, DAYS, new LinkedBlockingQueue<>(2), factory, handler);
    }

    public static void main(String[] args) {
        RejectedExecutionHandler abort = new ThreadPoolExecutor.AbortPolicy();
        new LockStep("abort", 1, 2, abort).overflow();
        new LockStep("discard", 1, 2, new ThreadPoolExecutor.DiscardPolicy()).overflow();
        new LockStep("oldest", 1, 2, new ThreadPoolExecutor.DiscardOldestPolicy()).overflow();
        new LockStep("caller", 1, 2, new ThreadPoolExecutor.CallerRunsPolicy()).overflow();
        new LockStep("custom", 1, 2, (task, pool) -> Script.say("put aside")).overflow();
        new LockStep("coreless", 0, 1, abort).removeAndStop();
        new LockStep("failing", 1, 1, abort).failAndResize();
    }

    private void overflow() {
        for (int i = 0; i < 4; i++) {
            hold();
        }
        execute(() -> Script.say("overflow ran on " + Thread.currentThread().getName()));
        // The first worker empties the queue and then retires, while the second stays in its first task.
        release(0);
        release(1);
        release(2);
        pool.setKeepAliveTime(1, MILLISECONDS);
        Script.until(() -> !threads.get(0).isAlive());
        release(3);
        Script.drain(pool);
        execute(() -> {});
    }

    private void removeAndStop() {
        hold();
        pool.remove(hold());
        hold();
        Script.say("drained", pool.shutdownNow().size());
        Script.drain(pool);
    }

    private void failAndResize() {
        pool.prestartCoreThread();
        settle();
        execute(() -> {
            throw new IllegalStateException("out of stock");
        });
        Script.until(() -> !threads.get(0).isAlive());
        hold();
        hold();
        pool.setMaximumPoolSize(2);
        pool.setCorePoolSize(2);
        settle();
        pool.setCorePoolSize(1);
        pool.setMaximumPoolSize(1);
        release(0);
        release(1);
        Script.drain(pool);
    }

    private Held hold() {
        Held task = new Held();
        held.add(task);
        execute(task);
        return task;
    }

    private void execute(Runnable task) {
        try {
            pool.execute(task);
        } catch (RejectedExecutionException e) {
            Script.say("refused");
        }
        settle();
    }

    private void release(int index) {
        Held task = held.get(index);
        task.gate.countDown();
        Script.until(() -> !task.running);
        settle();
    }

    /** Waits until each worker is inside a held task, or waits at an empty queue. */
    private void settle() {
        Script.until(() -> {
            long running = held.stream().filter(task -> task.running).count();
            long alive = threads.stream().filter(Thread::isAlive).count();
            return running == alive
                    || (pool.getQueue().isEmpty()
                            && running
                                            + threads.stream()
                                                    .filter(LockStep::isIdle)
                                                    .count()
                                    == alive);
        });
    }

    private static boolean isIdle(Thread worker) {
        return LockSupport.getBlocker(worker) instanceof Condition;
    }

    /** Runs until it is released. */
    private static final class Held implements Runnable {
        final CountDownLatch gate = new CountDownLatch(1);
        volatile boolean running;

        @Override
        public void run() {
            running = true;
            Script.await(gate);
            running = false;
        }
    }
}
