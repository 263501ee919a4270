package com.shop.evidence;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;

/** One pool for each way in which an exception ends up in a future. It exits as soon as it can. */
public final class Failures {
    private interface Use {
        void of(ExecutorService pool) throws Exception;
    }

    static final class Charge implements Callable<Integer> {
        @Override
        public Integer call() {
            return decline();
        }
    }

    private static int decline() {
        throw new IllegalStateException("card declined", new ArithmeticException("no funds"));
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            storm(Integer.parseInt(args[0]));
            return;
        }
        with("unread", pool -> pool.submit(new Charge()));
        with("get", pool -> pool.submit(new Charge()).get());
        with("invoke-all", pool -> pool.invokeAll(List.of(new Charge())));
        with("service", pool -> new ExecutorCompletionService<Integer>(pool).submit(new Charge()));
        with("stage", pool -> supplyAsync(Failures::decline, pool).thenApply(n -> n + 1));
        with("dependent", pool -> completedFuture(1).thenApplyAsync(n -> decline(), pool));
        with(
                "join",
                pool -> supplyAsync(Failures::decline, pool).thenApply(n -> n).join());
        with("exceptionally", pool -> supplyAsync(Failures::decline, pool).exceptionally(e -> 0));
        with("handle", pool -> supplyAsync(Failures::decline, pool).handle((n, e) -> 0));
        with("compose", pool -> supplyAsync(Failures::decline, pool).exceptionallyCompose(e -> completedFuture(0)));
        with(
                "inner",
                pool -> pool.execute(() -> {
                    FutureTask<Integer> inner = new FutureTask<>(new Charge());
                    inner.run();
                    read(inner);
                }));
        with("cancelled", Failures::cancel);
        use(new ReadsAfterExecute(), pool -> pool.submit(new Charge()));
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(1, Stage.named("periodic"));
        use(
                timer,
                pool -> timer.scheduleAtFixedRate(Failures::decline, 0, 1, MILLISECONDS)
                        .get());
    }

    private static final class ReadsAfterExecute extends ThreadPoolExecutor {
        ReadsAfterExecute() {
            super(1, 1, 0, HOURS, new LinkedBlockingQueue<>(), Stage.named("after-execute"));
        }

        @Override
        protected void afterExecute(Runnable task, Throwable thrown) {
            read((Future<?>) task);
        }
    }

    private static void read(Future<?> future) {
        try {
            future.get();
        } catch (ExecutionException | InterruptedException expected) {
            System.out.println("read " + expected.getCause().getMessage());
        }
    }

    private static void cancel(ExecutorService pool) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        Future<?> future = pool.submit(() -> {
            started.countDown();
            return new LinkedBlockingQueue<>().take();
        });
        started.await();
        future.cancel(true);
    }

    private static void storm(int failures) throws Exception {
        with("storm", pool -> {
            for (int i = 1; i <= failures; i++) {
                pool.submit(new Charge());
                if (i % 1000 == 0) {
                    pool.submit(() -> {}).get();
                }
            }
            pool.submit(() -> List.of().get(0));
        });
    }

    private static void with(String name, Use use) throws Exception {
        use(Stage.pool(name, 1), use);
    }

    private static void use(ExecutorService pool, Use use) throws Exception {
        try {
            use.of(pool);
        } catch (ExecutionException | CompletionException expected) {
            System.out.println("read " + expected.getCause().getMessage());
        }
        pool.shutdown();
        pool.awaitTermination(1, HOURS);
    }
}
