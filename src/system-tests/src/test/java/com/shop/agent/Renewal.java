package com.shop.agent;

import com.shop.Script;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.TaskThreadFactory;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;

/** Makes Tomcat replace a worker, as it does after a web application has stopped. */
public final class Renewal {
    private static final Logger QUIET = Logger.getLogger("org.apache");

    public static void main(String[] args) throws Exception {
        QUIET.setLevel(Level.OFF);
        TaskQueue queue = new TaskQueue();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                1, 1, 1, TimeUnit.DAYS, queue, new TaskThreadFactory("http-", true, Thread.NORM_PRIORITY));
        queue.setParent(pool);
        pool.setThreadRenewalDelay(0);
        Thread first = pool.submit(Thread::currentThread).get();
        long now = System.currentTimeMillis();
        Script.until(() -> System.currentTimeMillis() > now);
        pool.contextStopping();
        pool.submit(() -> {}).get();
        first.join();
        Script.drain(pool);
    }
}
