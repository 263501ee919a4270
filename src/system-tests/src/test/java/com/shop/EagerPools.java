package com.shop;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.dubbo.common.threadpool.support.eager.EagerThreadPoolExecutor;
import org.apache.tomcat.util.threads.TaskQueue;

/**
 * Gives five blocked tasks to a pool that grows to two workers before it queues. Where the queue holds two, the fifth
 * is refused. In the "racing" kinds the queue always asks for growth, as it does when it loses a race, so that every
 * queued task has been through the rejection handler first.
 */
public final class EagerPools {
    private static final ThreadFactory THREADS = Script.named("eager");

    public static void main(String[] args) {
        boolean racing = args[0].endsWith("-racing");
        ExecutorService pool = args[0].startsWith("tomcat")
                ? Tomcat.pool(racing)
                : args[0].startsWith("dubbo") ? Dubbo.pool(racing) : requeueing();
        CountDownLatch release = new CountDownLatch(1);
        AtomicInteger started = new AtomicInteger();
        int refused = 0;
        for (int i = 1; i <= 5; i++) {
            try {
                pool.execute(() -> {
                    started.incrementAndGet();
                    Script.await(release);
                });
            } catch (RejectedExecutionException e) {
                refused++;
            }
            int running = Math.min(i, 2);
            Script.until(() -> started.get() == running);
        }
        release.countDown();
        Script.drain(pool);
        Script.say("ran", started);
        Script.say("refused", refused);
    }

    /** As in Elasticsearch: the queue refuses until the pool is at its maximum, and the handler queues the task. */
    private static ExecutorService requeueing() {
        LinkedTransferQueue<Runnable> queue = new LinkedTransferQueue<>() {
            @Override
            public boolean offer(Runnable task) {
                return tryTransfer(task);
            }
        };
        return new ThreadPoolExecutor(1, 2, 60, SECONDS, queue, THREADS, (task, pool) -> queue.put(task));
    }

    // Each library has a class of its own, so that a run needs only its own on the class path.
    private static final class Tomcat {
        static ExecutorService pool(boolean racing) {
            TaskQueue queue = new TaskQueue(2) {
                @Override
                public boolean offer(Runnable task) {
                    return !racing && super.offer(task);
                }
            };
            var pool = new org.apache.tomcat.util.threads.ThreadPoolExecutor(
                    racing ? 0 : 1, 2, 60, SECONDS, queue, THREADS);
            queue.setParent(pool);
            return pool;
        }
    }

    private static final class Dubbo {
        static ExecutorService pool(boolean racing) {
            var queue = new org.apache.dubbo.common.threadpool.support.eager.TaskQueue<Runnable>(2) {
                @Override
                public boolean offer(Runnable task) {
                    return !racing && super.offer(task);
                }
            };
            EagerThreadPoolExecutor pool = new EagerThreadPoolExecutor(
                    1, 2, 60, SECONDS, queue, THREADS, new ThreadPoolExecutor.AbortPolicy());
            queue.setExecutor(pool);
            return pool;
        }
    }
}
