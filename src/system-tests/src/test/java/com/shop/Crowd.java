package com.shop;

import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;

/** Runs one job on many threads at once. */
public final class Crowd {
    private Crowd() {}

    public static void run(int size, ThreadFactory threads, Runnable job) throws InterruptedException {
        List<Thread> crowd =
                Stream.generate(() -> threads.newThread(job)).limit(size).toList();
        crowd.forEach(Thread::start);
        for (Thread thread : crowd) {
            thread.join();
        }
    }
}
