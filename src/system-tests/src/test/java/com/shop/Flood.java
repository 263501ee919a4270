package com.shop;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.LongAdder;

/** Two million tiny tasks from four threads. The argument is the capacity of the queue; overflow is discarded. */
public final class Flood {
    public static void main(String[] args) throws InterruptedException {
        LongAdder ran = new LongAdder();
        LongAdder rejected = new LongAdder();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                2,
                2,
                0,
                SECONDS,
                new LinkedBlockingQueue<>(Integer.parseInt(args[0])),
                Script.named("orders"),
                (task, full) -> rejected.increment());
        Crowd.run(4, Script.named("customer"), () -> {
            for (int i = 0; i < 500_000; i++) {
                pool.execute(ran::increment);
            }
        });
        Script.drain(pool);
        Script.say("ran", ran);
        Script.say("rejected", rejected);
    }
}
