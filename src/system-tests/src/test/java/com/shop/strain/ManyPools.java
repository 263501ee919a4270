package com.shop.strain;

import static java.util.concurrent.TimeUnit.DAYS;

import com.shop.Crowd;
import com.shop.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** Has many pools from one line, and uses them in the way that the argument names. */
public final class ManyPools {
    public static final int TENANTS = 310;
    public static final int REJECTED = 140;
    public static final int RACES = 250;
    public static final int CORE = 2;
    public static final int MAX = 4;

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        switch (args[0]) {
            case "tenants" -> onlyTheLastRejects();
            case "races" -> submittersRaceToStartWorkers();
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    /** In letters, since a pool's name leaves out the digits of its threads' names. */
    public static String tenant(int number) {
        return "shop-" + (char) ('h' + number / 18) + (char) ('h' + number % 18) + "-mart";
    }

    private static void onlyTheLastRejects() throws InterruptedException, ExecutionException {
        List<ThreadPoolExecutor> pools = new ArrayList<>();
        for (int i = 0; i < TENANTS; i++) {
            ThreadPoolExecutor pool = new ThreadPoolExecutor(
                    1,
                    1,
                    1,
                    DAYS,
                    new LinkedBlockingQueue<>(2),
                    Script.named(tenant(i)),
                    new ThreadPoolExecutor.DiscardPolicy());
            pool.submit(() -> {}).get();
            pools.add(pool);
        }
        ThreadPoolExecutor last = pools.get(TENANTS - 1);
        CountDownLatch held = new CountDownLatch(1);
        CountDownLatch gate = new CountDownLatch(1);
        last.execute(() -> {
            held.countDown();
            Script.await(gate);
        });
        Script.await(held);
        for (int i = 0; i < 2 + REJECTED; i++) {
            last.execute(() -> {});
        }
        gate.countDown();
        pools.forEach(Script::drain);
    }

    private static void submittersRaceToStartWorkers() throws InterruptedException {
        for (int race = 0; race < RACES; race++) {
            ThreadPoolExecutor pool =
                    new ThreadPoolExecutor(CORE, MAX, 1, DAYS, new SynchronousQueue<>(), Script.named("orders"));
            CountDownLatch gate = new CountDownLatch(1);
            AtomicInteger absent = new AtomicInteger(MAX);
            Crowd.run(MAX, Script.named("customer"), () -> {
                absent.decrementAndGet();
                while (absent.get() > 0) {
                    Thread.yield();
                }
                pool.execute(() -> Script.await(gate));
            });
            gate.countDown();
            Script.drain(pool);
        }
    }
}
