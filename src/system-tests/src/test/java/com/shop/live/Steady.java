package com.shop.live;

import static com.shop.Script.hear;
import static com.shop.Script.named;
import static com.shop.Script.say;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.shop.Script;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/** Submits bursts to a pool whose spare workers come and go, until standard input closes. Any line lists the threads. */
public final class Steady {
    private Steady() {}

    public static void main(String[] args) throws InterruptedException {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                2,
                4,
                1,
                MILLISECONDS,
                new ArrayBlockingQueue<>(8),
                named("steady"),
                new ThreadPoolExecutor.CallerRunsPolicy());
        LongAdder submitted = new LongAdder();
        LongAdder ran = new LongAdder();
        AtomicBoolean stop = new AtomicBoolean();
        Thread load = new Thread(() -> {
            while (!stop.get()) {
                for (int i = 0; i < 40; i++) {
                    submitted.increment();
                    pool.execute(ran::increment);
                }
                Script.sleep(5);
            }
        });
        load.start();
        say("ready");
        while (hear() != null) {
            say(
                    "threads",
                    Thread.getAllStackTraces().keySet().stream()
                            .map(Thread::getName)
                            .toList());
        }
        stop.set(true);
        load.join();
        Script.drain(pool);
        say("submitted", submitted);
        say("ran", ran);
    }
}
