package com.shop.agent;

import com.shop.Script;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** An agent that pooltrace has never heard of, and an application that it meets. */
public final class Stranger {
    private static ExecutorService own;

    /** Leaves a pool with an idle worker behind. */
    public static void premain(String options) throws InterruptedException, ExecutionException {
        own = Executors.newFixedThreadPool(1, Script.named("stranger"));
        own.submit(() -> {}).get();
    }

    public static void agentmain(String options, Instrumentation instrumentation) throws UnmodifiableClassException {
        instrumentation.retransformClasses(ThreadPoolExecutor.class, Executors.class, Sub.class, Stranger.class);
    }

    public static void main(String[] args) throws Exception {
        ExecutorService early = new Sub("early");
        Script.pause("ready");
        ExecutorService[] pools = {
            early, new Sub("late-subclass"), Executors.newFixedThreadPool(1, Script.named("late")), own
        };
        for (ExecutorService pool : pools) {
            if (pool != null) {
                pool.submit(() -> {}).get();
                pool.submit(() -> {}).get();
                Script.drain(pool);
            }
        }
    }

    static final class Sub extends ThreadPoolExecutor {
        Sub(String name) {
            super(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Script.named(name));
        }
    }
}
