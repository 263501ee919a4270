package com.shop.harm;

import static java.util.concurrent.TimeUnit.DAYS;

import com.shop.Script;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Has a rejection handler that submits again at once, until the stack overflows. Needs {@code java.util.concurrent}
 * opened, so that it can tell a lock that was left held without waiting for a hang.
 *
 * <p>An overflow inside {@code ReentrantLock.lock} leaves it held, with or without an agent, unless the compiler has
 * inlined it. So run this with {@code -Xint}, where frames have fixed sizes. The handler's own calls then go just deeper
 * than the JDK's pool does for the lock, and the overflow strikes there unless an agent takes the lock from deeper still.
 */
public final class StubbornHandler {
    public static final int OVERFLOWS = 24;

    private static final int HANDLER_FRAMES = 8;
    private static final int WORKERS = 2;
    private static final int CAPACITY = 7;

    public static void main(String[] args) throws ReflectiveOperationException {
        ArrayBlockingQueue<Runnable> queue = new ArrayBlockingQueue<>(CAPACITY);
        var field = ArrayBlockingQueue.class.getDeclaredField("lock");
        field.setAccessible(true);
        ReentrantLock lock = (ReentrantLock) field.get(queue);
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(WORKERS, WORKERS, 1, DAYS, queue, Script.named("orders"), (task, full) -> {
                    descend(HANDLER_FRAMES);
                    full.execute(task);
                });

        CountDownLatch gate = new CountDownLatch(1);
        Semaphore ran = new Semaphore(0);
        for (int i = 0; i < WORKERS + CAPACITY; i++) {
            pool.execute(() -> {
                Script.await(gate);
                ran.release();
            });
        }
        int overflows = 0;
        for (int i = 0; i < OVERFLOWS; i++) {
            try {
                executeBelow(i, pool, ran::release);
            } catch (StackOverflowError expected) {
                overflows++;
            }
        }
        Script.say("overflows", overflows);
        Script.say("holds", lock.getHoldCount());
        if (lock.isHeldByCurrentThread()) {
            Runtime.getRuntime().halt(1);
        }
        gate.countDown();
        ran.acquireUninterruptibly(WORKERS + CAPACITY);
        pool.execute(ran::release);
        Script.drain(pool);
        Script.say("afterwards", ran.availablePermits());
    }

    private static void descend(int frames) {
        if (frames > 0) {
            descend(frames - 1);
        }
    }

    /** Each depth moves the overflow to another call in the cycle. */
    private static void executeBelow(int frames, ThreadPoolExecutor pool, Runnable task) {
        if (frames > 0) {
            executeBelow(frames - 1, pool, task);
        } else {
            pool.execute(task);
        }
    }
}
