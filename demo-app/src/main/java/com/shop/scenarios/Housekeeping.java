package com.shop.scenarios;

import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs a heartbeat and a slow report on one thread. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Housekeeping {
    private Housekeeping() {}

    static void play() throws InterruptedException {
        ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1, Staff.named("housekeeping"));
        AtomicInteger beats = new AtomicInteger();
        scheduler.scheduleWithFixedDelay(beats::incrementAndGet, 0, 100, TimeUnit.MILLISECONDS);
        scheduler.schedule(new SalesReport(), 500, TimeUnit.MILLISECONDS);
        Thread.sleep(2_500);
        Staff.sendHome(scheduler);
        System.out.println(beats + " of 25 heartbeats were sent.");
    }

    private static final class SalesReport implements Callable<String> {
        @Override
        public String call() throws InterruptedException {
            Thread.sleep(1_500);
            return "Kettles are up";
        }
    }
}
