package com.shop;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Puts awkward text in a submitter's name, a worker's name and an exception's message. */
public final class OddText {
    public static final String CHINESE = "订单处理";

    /** Line ends of four kinds, two ways to colour a terminal, a bell, a change of direction, quotes and patterns. */
    public static final String AWKWARD =
            CHINESE + "\nFORGED\r\u2028\u0085\u001b[31m\u009b31m\u0007\u202e\t\"\\ {} %n ${user.home} 🛒";

    public static void main(String[] args) throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(1, worker -> {
            Thread thread = new Thread(worker, AWKWARD + "-1");
            thread.setUncaughtExceptionHandler((dead, thrown) -> {});
            return thread;
        });
        Crowd.run(
                1,
                job -> new Thread(job, AWKWARD),
                () -> pool.execute(() -> {
                    throw new IllegalStateException(AWKWARD);
                }));
        Script.drain(pool);
    }
}
