package com.shop;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Stands for a payment provider that takes its time. */
final class Payments {
    private final Duration latency;
    private final Queue<String> receipts = new ConcurrentLinkedQueue<>();

    Payments(Duration latency) {
        this.latency = latency;
    }

    void charge(String item) {
        try {
            Thread.sleep(latency.toMillis());
            receipts.add(item);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    int charged() {
        return receipts.size();
    }
}
