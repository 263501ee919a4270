package com.shop;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Arrays;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Submits from every depth just short of a stack overflow, so that the error strikes at each call on the way. */
public final class DeepStack {
    public static final int AFTERWARDS = 100;

    private static final int CAPACITY = 1 << 16;
    private static final Marked[] TASKS = new Marked[CAPACITY];

    // An overflow can leave the lock of any other JDK queue held, with or without us.
    private static final ThreadPoolExecutor POOL =
            new ThreadPoolExecutor(2, 2, 0, SECONDS, new LinkedTransferQueue<>(), Script.named("orders"));

    private static int used;
    private static int acceptedInARow;

    public static void main(String[] args) {
        Arrays.setAll(TASKS, index -> new Marked());
        POOL.prestartAllCoreThreads();
        Script.until(() -> POOL.getActiveCount() == 0);
        for (int dive = 0; dive < 20; dive++) {
            acceptedInARow = 0;
            dive();
        }
        LongAdder later = new LongAdder();
        for (int i = 0; i < AFTERWARDS; i++) {
            POOL.execute(later::increment);
        }
        Script.say("workers", POOL.getPoolSize());
        Script.say("largest", POOL.getLargestPoolSize());
        Script.drain(POOL);
        Script.say("later", later);
        Script.say(
                "overflows",
                Stream.of(TASKS).limit(used).filter(task -> !task.accepted).count());
        Script.say(
                "lost",
                Stream.of(TASKS)
                        .filter(task -> task.accepted && task.runs.get() == 0)
                        .count());
        Script.say("twice", Stream.of(TASKS).filter(task -> task.runs.get() > 1).count());
        Script.say("completed", POOL.getCompletedTaskCount());
    }

    private static void dive() {
        try {
            dive();
        } catch (StackOverflowError expected) {
            // This is the bottom.
        }
        if (acceptedInARow < 200 && used < CAPACITY) {
            Marked task = TASKS[used++];
            try {
                POOL.execute(task);
                task.accepted = true;
                acceptedInARow++;
            } catch (StackOverflowError tooDeep) {
                acceptedInARow = 0;
            }
        }
    }

    private static final class Marked implements Runnable {
        final AtomicInteger runs = new AtomicInteger();
        boolean accepted;

        @Override
        public void run() {
            runs.incrementAndGet();
        }
    }
}
