package com.shop.agent;

import com.shop.Script;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Has a subclass that starts and counts workers through the JDK's private members, and an ordinary pool. */
public final class Prying {
    public static void main(String[] args) throws Exception {
        Eager eager = new Eager();
        Script.say("workers", eager.grow() + "/" + eager.getPoolSize());
        for (ExecutorService pool :
                new ExecutorService[] {eager, Executors.newCachedThreadPool(Script.named("plain"))}) {
            pool.submit(() -> {}).get();
            Script.drain(pool);
        }
    }

    static final class Eager extends ThreadPoolExecutor {
        Eager() {
            super(0, 4, 1, TimeUnit.DAYS, new LinkedBlockingQueue<>(), Script.named("eager"));
        }

        int grow() throws ReflectiveOperationException {
            Method add = ThreadPoolExecutor.class.getDeclaredMethod("addWorker", Runnable.class, boolean.class);
            Field workers = ThreadPoolExecutor.class.getDeclaredField("workers");
            add.setAccessible(true);
            workers.setAccessible(true);
            add.invoke(this, null, false);
            add.invoke(this, null, false);
            return ((Set<?>) workers.get(this)).size();
        }
    }
}
