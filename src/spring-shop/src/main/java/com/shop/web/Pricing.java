package com.shop.web;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Service;

/** Stands for a call to a supplier, which takes {@code shop.task-millis}. */
@Service
class Pricing {
    private final long taskMillis;
    private final LongAdder completed = new LongAdder();

    Pricing(@Value("${shop.task-millis}") long taskMillis) {
        this.taskMillis = taskMillis;
    }

    @Async("pricingExecutor")
    public CompletableFuture<Long> quote(int item) throws InterruptedException {
        Thread.sleep(taskMillis);
        completed.increment();
        return CompletableFuture.completedFuture(199 + item * 7919L % 5000);
    }

    public long completed() {
        return completed.sum();
    }
}
