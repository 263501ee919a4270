package com.shop.scenarios;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Counts on its pool to grow to 16 threads under load. */
@SuppressWarnings({"FutureReturnValueIgnored", "ErroneousThreadPoolConstructorChecker"})
final class Thumbnails {
    private Thumbnails() {}

    static void play() throws InterruptedException {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                2, 16, 60, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Staff.named("thumbnails"));
        for (int photo = 0; photo < 32; photo++) {
            pool.submit(Thumbnails::fetchAndScale);
        }
        Staff.sendHome(pool);
        System.out.println("It had " + pool.getLargestPoolSize() + " threads.");
    }

    private static byte[] fetchAndScale() throws InterruptedException {
        Thread.sleep(100);
        return new byte[64];
    }
}
