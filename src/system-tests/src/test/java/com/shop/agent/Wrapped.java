package com.shop.agent;

import com.shop.Script;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Submits one class of task inside each of the JDK's wrappers, seven times in all. */
public final class Wrapped implements Runnable, Callable<String>, Supplier<String> {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1);
        Wrapped task = new Wrapped();
        pool.submit((Runnable) task).get();
        pool.submit((Callable<String>) task).get();
        new ExecutorCompletionService<String>(pool).submit(task, "").get();
        CompletableFuture.supplyAsync(task, pool).thenRunAsync(task, pool).get();
        CompletableFuture.runAsync(task, pool).get();
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
        timer.schedule((Runnable) task, 0, TimeUnit.SECONDS).get();
        Script.drain(pool);
        Script.drain(timer);
    }

    @Override
    public void run() {}

    @Override
    public String call() {
        return get();
    }

    @Override
    public String get() {
        return "done";
    }
}
