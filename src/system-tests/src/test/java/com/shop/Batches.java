package com.shop;

import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.LongAdder;

/**
 * Runs as many tasks in pool {@code orders} as each line of standard input says, and answers {@code ran=TOTAL}. The
 * line {@code halt} stops the JVM dead.
 */
public final class Batches {
    public static void main(String[] args) {
        ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(2, Script.named("orders"));
        LongAdder ran = new LongAdder();
        long submitted = 0;
        for (String line = Script.hear(); line != null; line = Script.hear()) {
            if (line.equals("halt")) {
                Runtime.getRuntime().halt(9);
            }
            for (int i = Integer.parseInt(line); i > 0; i--) {
                pool.execute(ran::increment);
                submitted++;
            }
            long expected = submitted;
            Script.until(() -> pool.getCompletedTaskCount() == expected);
            Script.say("ran", ran);
        }
        Script.drain(pool);
    }
}
