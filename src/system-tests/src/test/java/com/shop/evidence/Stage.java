package com.shop.evidence;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** What these programs share. */
final class Stage {
    private Stage() {}

    interface Step {
        void run() throws Exception;
    }

    static ThreadFactory named(String name) {
        AtomicInteger made = new AtomicInteger();
        return task -> new Thread(task, name + "-" + made.incrementAndGet());
    }

    static ExecutorService pool(String name, int workers) {
        return Executors.newFixedThreadPool(workers, named(name));
    }

    static void unchecked(Step step) {
        try {
            step.run();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs the step on that many workers, once all of them have a task. */
    static void onAll(ExecutorService pool, int workers, Step step) {
        CountDownLatch all = new CountDownLatch(workers);
        for (int i = 0; i < workers; i++) {
            pool.execute(() -> unchecked(() -> {
                all.countDown();
                all.await();
                step.run();
            }));
        }
    }

    /** Waits for a line from the test, or for the end of its input. */
    static void pause(String announcement) throws IOException {
        System.out.println(announcement);
        for (int c = 0; c != '\n' && c >= 0; ) {
            c = System.in.read();
        }
    }
}
