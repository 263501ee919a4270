package com.shop.findings;

import com.shop.Script;
import java.util.concurrent.ExecutorService;

/** Overfills a pool each time it is told to, and at last deadlocks another. */
public final class Recurring {
    private Recurring() {}

    public static void main(String[] args) {
        ExecutorService orders = Cases.bounded("orders", 1, 3);
        while ("rush".equals(Script.hear())) {
            Cases.feed(orders, 10, 0, new Cases.Nap(200));
        }
        ExecutorService invoices = Cases.fixed("invoices", 1);
        invoices.submit(() -> invoices.submit(() -> 1).get());
        Script.pause("deadlocked");
        System.exit(0);
    }
}
