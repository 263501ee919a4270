package com.shop.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Submits tasks on a fixed timetable, whatever becomes of them, and measures the pool for itself. The tasks sleep, as if
 * on a remote call. Arguments: pattern, milliseconds, load, core, max, queue.
 */
public final class OpenLoop {
    private static final double MILLI = 1e6;

    /** Arrivals are random, at a rate that may vary with time. Each pattern asks for about 16 threads on average. */
    public enum Pattern {
        /** 1,000 tasks a second, of 8 to 24 ms. */
        STEADY,
        /** The same tasks: 5,500 a second for 50 ms in every 500, and 500 a second in between. */
        BURSTY,
        /** 1,000 tasks a second with Pareto run times of shape 1.5, from 6 ms up to a second. */
        HEAVY_TAILED;

        double tasksPerMilli(double millis) {
            return this != BURSTY ? 1 : millis % 500 >= 450 ? 5.5 : 0.5;
        }

        double runMillis(double chance) {
            return this == HEAVY_TAILED ? Math.min(1000, 6 / Math.pow(1 - chance, 1 / 1.5)) : 8 + 16 * chance;
        }
    }

    private static final class Call implements Runnable {
        private final long dueNanos;
        private final long runNanos;

        // The queue, and later the pool's termination, carry these between threads.
        private long submittedNanos;
        private long waitNanos = -1;

        Call(long dueNanos, long runNanos) {
            this.dueNanos = dueNanos;
            this.runNanos = runNanos;
        }

        @Override
        public void run() {
            long now = System.nanoTime();
            waitNanos = now - submittedNanos;
            sleepUntil(now + runNanos);
        }
    }

    private OpenLoop() {}

    public static void main(String[] args) throws InterruptedException {
        List<Call> calls = timetable(Pattern.valueOf(args[0]), Long.parseLong(args[1]), Double.parseDouble(args[2]));
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                Integer.parseInt(args[3]),
                Integer.parseInt(args[4]),
                60,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(Integer.parseInt(args[5])));
        int rejected = 0;
        // The JVM's own start-up is no part of the traffic.
        long start = System.nanoTime() + (long) (300 * MILLI);
        for (Call call : calls) {
            sleepUntil(start + call.dueNanos);
            call.submittedNanos = System.nanoTime();
            try {
                pool.execute(call);
            } catch (RejectedExecutionException full) {
                rejected++;
            }
        }
        pool.shutdown();
        if (!pool.awaitTermination(5, TimeUnit.MINUTES)) {
            throw new IllegalStateException("the pool did not finish");
        }
        long[] waits = calls.stream()
                .mapToLong(call -> call.waitNanos)
                .filter(wait -> wait >= 0)
                .sorted()
                .toArray();
        System.out.println("submitted=" + calls.size());
        System.out.println("rejected=" + rejected);
        System.out.println("p99=" + waits[(int) Math.ceil(0.99 * waits.length) - 1] / MILLI);
    }

    private static List<Call> timetable(Pattern pattern, long millis, double load) {
        SplittableRandom random = new SplittableRandom(1);
        List<Call> calls = new ArrayList<>();
        for (double at = 0; at < millis; at += random.nextExponential() / (load * pattern.tasksPerMilli(at))) {
            calls.add(new Call((long) (at * MILLI), (long) (pattern.runMillis(random.nextDouble()) * MILLI)));
        }
        return calls;
    }

    private static void sleepUntil(long nanos) {
        for (long left = nanos - System.nanoTime(); left > 0; left = nanos - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
