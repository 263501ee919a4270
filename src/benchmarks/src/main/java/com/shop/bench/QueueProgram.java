package com.shop.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Passes elements through a queue that no pool uses, beside a pool whose queue is of the same class. Its argument is a
 * {@link QueueClass}. Each line of input is a round, {@code USE ELEMENTS}, and it answers {@code done NANOS}. At the end
 * of input it says {@code submitted N} and exits.
 */
public final class QueueProgram {
    private static final int CAPACITY = 1024;
    private static final int BATCH = 64;
    private static final int POOL_BATCHES = 300;

    /** A task, since a queue of anything else might be let off more lightly. */
    private static final Runnable ELEMENT = new Job(0, 0, null);

    public enum QueueClass {
        LINKED,
        ARRAY;

        BlockingQueue<Runnable> create() {
            return this == LINKED ? new LinkedBlockingQueue<>(CAPACITY) : new ArrayBlockingQueue<>(CAPACITY);
        }
    }

    public enum Use {
        OFFER_POLL("offer and poll on one thread"),
        PUT_TAKE("put and take across two");

        public final String description;

        Use(String description) {
            this.description = description;
        }
    }

    private final BlockingQueue<Runnable> queue;
    private final ThreadPoolExecutor pool;
    private long submitted;

    private QueueProgram(QueueClass queueClass) {
        queue = queueClass.create();
        pool = new ThreadPoolExecutor(2, 2, 1, TimeUnit.HOURS, queueClass.create());
    }

    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        QueueProgram program = new QueueProgram(QueueClass.valueOf(args[0]));
        // Makes the queue old, as it is in a service.
        System.gc();
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            int space = line.indexOf(' ');
            Use use = Use.valueOf(line.substring(0, space));
            System.out.println("done " + program.measure(use, Integer.parseInt(line.substring(space + 1))));
            program.usePool();
        }
        program.pool.shutdown();
        program.pool.awaitTermination(1, TimeUnit.MINUTES);
        System.out.println("submitted " + program.submitted);
    }

    /** Keeps the pool's way through the queue's code hot, so that the compiler cannot leave it out. */
    private void usePool() {
        Semaphore ran = new Semaphore(0);
        for (int batch = 0; batch < POOL_BATCHES; batch++) {
            for (int i = 0; i < BATCH; i++) {
                pool.execute(ran::release);
                submitted++;
            }
            ran.acquireUninterruptibly(BATCH);
        }
    }

    private long measure(Use use, int elements) throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        if (use == Use.OFFER_POLL) {
            for (int done = 0; done < elements; done += BATCH) {
                offerAndPoll(Math.min(BATCH, elements - done));
            }
        } else {
            putAndTake(elements);
        }
        return System.nanoTime() - start;
    }

    private void offerAndPoll(int elements) {
        for (int i = 0; i < elements; i++) {
            if (!queue.offer(ELEMENT)) {
                throw new IllegalStateException("the queue is full");
            }
        }
        for (int i = 0; i < elements; i++) {
            if (queue.poll() == null) {
                throw new IllegalStateException("the queue is empty");
            }
        }
    }

    private void putAndTake(int elements) throws InterruptedException, ExecutionException {
        FutureTask<Integer> taking = new FutureTask<>(() -> {
            for (int i = 0; i < elements; i++) {
                queue.take();
            }
            return elements;
        });
        new Thread(taking, "taker").start();
        for (int i = 0; i < elements; i++) {
            queue.put(ELEMENT);
        }
        taking.get();
    }
}
