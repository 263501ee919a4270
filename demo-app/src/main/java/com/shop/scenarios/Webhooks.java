package com.shop.scenarios;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Calls partners from a cached pool. The partners take two seconds to answer. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Webhooks {
    private Webhooks() {}

    static void play() throws InterruptedException {
        ExecutorService pool = Executors.newCachedThreadPool(Staff.named("webhooks"));
        for (int event = 0; event < 200; event++) {
            pool.submit(Webhooks::deliver);
            Thread.sleep(5);
        }
        System.out.println("The shop has " + Thread.activeCount() + " threads.");
        Staff.sendHome(pool);
    }

    private static int deliver() throws InterruptedException {
        Thread.sleep(2_000);
        return 200;
    }
}
