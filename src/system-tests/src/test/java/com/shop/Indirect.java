package com.shop;

import static java.util.concurrent.TimeUnit.SECONDS;

import groovy.util.Eval;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Builds pools with no construction site in any class file, and runs three tasks in each. */
public final class Indirect {
    private static final Class<?>[] PARAMETERS = {
        int.class, int.class, long.class, TimeUnit.class, BlockingQueue.class, ThreadFactory.class
    };

    public static void main(String[] args) throws Throwable {
        use(ThreadPoolExecutor.class.getConstructor(PARAMETERS).newInstance(arguments("reflected")));
        use(MethodHandles.lookup()
                .findConstructor(ThreadPoolExecutor.class, MethodType.methodType(void.class, PARAMETERS))
                .invokeWithArguments(arguments("handled")));
        use(Eval.x(
                arguments("scripted"),
                "new java.util.concurrent.ThreadPoolExecutor(x[0], x[1], x[2], x[3], x[4], x[5])"));
    }

    private static Object[] arguments(String name) {
        return new Object[] {1, 1, 0L, SECONDS, new LinkedBlockingQueue<Runnable>(), Script.named(name)};
    }

    private static void use(Object built) {
        ExecutorService pool = (ExecutorService) built;
        for (int i = 0; i < 3; i++) {
            pool.execute(() -> {});
        }
        Script.drain(pool);
    }
}
