package com.shop.scenarios;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Refreshes a rate ten times a second, until the bank sends something that is not a number. */
@SuppressWarnings("FutureReturnValueIgnored")
final class ExchangeRates {
    private final AtomicInteger refreshes = new AtomicInteger();
    private volatile double rate;

    private ExchangeRates() {}

    private void refresh() {
        rate = Double.parseDouble(refreshes.incrementAndGet() == 4 ? "N/A" : "1.08");
    }

    static void play() throws InterruptedException {
        ExchangeRates rates = new ExchangeRates();
        ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1, Staff.named("rates"));
        scheduler.scheduleAtFixedRate(rates::refresh, 0, 100, TimeUnit.MILLISECONDS);
        Thread.sleep(2_500);
        Staff.sendHome(scheduler);
        System.out.println("The rate is " + rates.rate + " after " + rates.refreshes + " refreshes.");
    }
}
