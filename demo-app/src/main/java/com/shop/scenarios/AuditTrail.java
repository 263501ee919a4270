package com.shop.scenarios;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/** An import tidies up after itself, and closes a pool that it only borrowed. */
final class AuditTrail {
    private final ExecutorService pool = Executors.newFixedThreadPool(2, Staff.named("audit"));

    private AuditTrail() {}

    private void note(String action) {
        try {
            pool.execute(() -> System.out.println("  audited: " + action));
        } catch (RejectedExecutionException e) {
            System.out.println("  lost: " + action);
        }
    }

    private void importCatalogue() {
        note("catalogue imported");
        pool.shutdown();
    }

    static void play() throws InterruptedException {
        AuditTrail audit = new AuditTrail();
        audit.importCatalogue();
        for (int order = 1; order <= 5; order++) {
            Thread.sleep(300);
            audit.note("order " + order);
        }
    }
}
