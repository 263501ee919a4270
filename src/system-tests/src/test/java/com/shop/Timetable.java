package com.shop;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** Three scheduled pools: one on time, one held up, and a subclass with a periodic task. */
public final class Timetable {
    public static final int HELD_UP_MILLIS = 300;
    public static final int PERIODIC_RUNS = 5;

    public static void main(String[] args) throws Exception {
        ScheduledThreadPoolExecutor reminders = new ScheduledThreadPoolExecutor(1, Script.named("reminders"));
        long earliestDue = System.nanoTime() + SECONDS.toNanos(1);
        Future<Long> started = reminders.schedule(System::nanoTime, 1, SECONDS);

        ScheduledThreadPoolExecutor reports = new ScheduledThreadPoolExecutor(1, Script.named("reports"));
        CountDownLatch release = new CountDownLatch(1);
        reports.execute(() -> Script.await(release));
        ScheduledFuture<?> late = reports.schedule(() -> {}, 10, MILLISECONDS);
        Script.until(() -> late.getDelay(MILLISECONDS) < -HELD_UP_MILLIS);
        release.countDown();
        late.get();

        ScheduledThreadPoolExecutor ticks = new ScheduledThreadPoolExecutor(1, Script.named("ticks")) {};
        AtomicInteger runs = new AtomicInteger();
        ticks.scheduleAtFixedRate(
                () -> {
                    if (runs.incrementAndGet() == PERIODIC_RUNS) {
                        ticks.shutdown();
                    }
                },
                0,
                10,
                MILLISECONDS);
        ticks.awaitTermination(1, DAYS);

        Script.say("mostLateMicros", (started.get() - earliestDue) / 1000);
        Script.drain(reminders);
        Script.drain(reports);
    }
}
