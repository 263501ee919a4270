package com.shop.agent;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Goes from calm through trouble to a flood. It uses no lambda, reader or {@code Script}, because a JDK class that it
 * initialised would hide the agent's need of that class.
 */
public final class Austere {
    private static final String ODD_TEXT = "Z\u00fcrich \u6771\u4eac \ud83c\udfed";
    private static final CountDownLatch END = new CountDownLatch(1);
    private static final ExecutorService NESTED = Executors.newFixedThreadPool(1, new Named());

    private enum Job implements Runnable {
        NOTHING,
        FAIL,
        HANG,
        AWAIT_CHILD;

        @Override
        public void run() {
            try {
                if (this == FAIL) {
                    throw new IllegalStateException(ODD_TEXT);
                } else if (this == HANG) {
                    END.await();
                } else if (this == AWAIT_CHILD) {
                    NESTED.submit(NOTHING).get();
                }
            } catch (InterruptedException | ExecutionException ended) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static final class Named implements ThreadFactory {
        @Override
        public Thread newThread(Runnable worker) {
            return new Thread(worker, ODD_TEXT);
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService steady = Executors.newFixedThreadPool(2);
        pause("idle");
        steady.execute(Job.NOTHING);
        pause("calm");

        ThreadPoolExecutor narrow = new ThreadPoolExecutor(1, 2, 1, TimeUnit.MILLISECONDS, new ArrayBlockingQueue<>(2));
        for (int i = 0; i < 300; i++) {
            try {
                narrow.execute(Job.HANG);
            } catch (RejectedExecutionException expected) {
                // Both workers hang, and the queue is full.
            }
        }
        ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
        timer.scheduleAtFixedRate(Job.FAIL, 0, 1, TimeUnit.SECONDS);
        timer.schedule(Job.NOTHING, 1, TimeUnit.DAYS).cancel(false);
        steady.submit(Job.FAIL);
        NESTED.submit(Job.AWAIT_CHILD);
        pause("troubled");

        // Loads the network library, as any server does, after which the agent locks its file.
        Class.forName("sun.nio.ch.IOUtil");
        do {
            for (int i = 0; i < 20_000; i++) {
                steady.execute(Job.NOTHING);
            }
            steady.submit(Job.NOTHING).get();
        } while (pause("flooded"));

        narrow.setMaximumPoolSize(3);
        narrow.shutdownNow();
        NESTED.shutdownNow();
        timer.shutdown();
        steady.shutdown();
    }

    /** Waits for an empty line, and returns false once standard input is closed. */
    private static boolean pause(String line) throws IOException {
        System.out.write(line.concat("\n").getBytes(StandardCharsets.UTF_8));
        System.out.flush();
        return System.in.read() >= 0;
    }
}
