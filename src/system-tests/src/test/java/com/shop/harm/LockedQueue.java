package com.shop.harm;

import static java.util.concurrent.TimeUnit.DAYS;

import com.shop.Script;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Holds a queue's lock during steps for which the JDK's pool does not need its queue, and names each step that waited
 * for the lock all the same.
 */
public final class LockedQueue {
    public static void main(String[] args) throws InterruptedException {
        List<Supplier<BlockingQueue<Runnable>>> kinds = List.of(
                () -> new ArrayBlockingQueue<>(3),
                () -> new LinkedBlockingQueue<>(3),
                () -> new LinkedBlockingDeque<>(3),
                () -> new PriorityBlockingQueue<>(3, (first, second) -> 0));
        for (Supplier<BlockingQueue<Runnable>> kind : kinds) {
            BlockingQueue<Runnable> queue = kind.get();
            ThreadPoolExecutor[] pool = new ThreadPoolExecutor[1];
            whileLocked(
                    queue,
                    "building",
                    () -> pool[0] = new ThreadPoolExecutor(
                            1, 1, 1, DAYS, queue, Script.named("orders"), new ThreadPoolExecutor.DiscardPolicy()));

            CountDownLatch started = new CountDownLatch(1);
            CountDownLatch gate = new CountDownLatch(1);
            whileLocked(queue, "a first task", () -> {
                pool[0].execute(() -> {
                    started.countDown();
                    Script.await(gate);
                });
                Script.await(started);
            });
            gate.countDown();
            Script.drain(pool[0]);

            whileLocked(queue, "a rejection", () -> pool[0].execute(() -> {}));
        }
        Script.say("done");
    }

    private static void whileLocked(BlockingQueue<Runnable> queue, String name, Runnable step)
            throws InterruptedException {
        SlowToCompare probe = new SlowToCompare();
        queue.add(() -> {});
        Thread holder = new Thread(() -> queue.contains(probe), "holder");
        holder.start();
        Script.await(probe.comparing);

        Thread stepping = new Thread(step, "orders-clerk");
        stepping.start();
        while (stepping.isAlive()) {
            if (anyOfOursIsIn(queue)) {
                Script.say(name + " waited for the lock of " + queue.getClass().getSimpleName());
                break;
            }
            stepping.join(5);
        }
        probe.release.countDown();
        holder.join();
        stepping.join();
        queue.clear();
    }

    private static boolean anyOfOursIsIn(BlockingQueue<Runnable> queue) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("orders-"))
                .map(thread -> Stream.of(thread.getStackTrace())
                        .map(StackTraceElement::getClassName)
                        .toList())
                .anyMatch(classes -> classes.contains(queue.getClass().getName())
                        && classes.contains("java.util.concurrent.locks.ReentrantLock"));
    }

    /** A queue calls {@code equals} with its lock held. */
    private static final class SlowToCompare {
        final CountDownLatch comparing = new CountDownLatch(1);
        final CountDownLatch release = new CountDownLatch(1);

        @Override
        public boolean equals(Object other) {
            comparing.countDown();
            Script.await(release);
            return false;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }
}
