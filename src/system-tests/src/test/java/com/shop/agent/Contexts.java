package com.shop.agent;

import com.alibaba.ttl.TransmittableThreadLocal;
import com.shop.Script;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Prints the context that tasks see, which another agent must carry to them: {@code otel} or {@code ttl}. */
public final class Contexts {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(1, Script.named("orders"));
        // The worker exists before any context does, so it inherits none.
        pool.submit(() -> {}).get();
        if (args[0].equals("otel")) {
            ContextKey<String> key = ContextKey.named("request");
            submit(
                    pool,
                    value -> Context.root().with(key, value).makeCurrent(),
                    () -> Context.current().get(key));
        } else {
            ThreadLocal<String> local = Ttl.local();
            submit(pool, local::set, local::get);
        }
        Script.drain(pool);
    }

    private static void submit(ExecutorService pool, Consumer<String> enter, Supplier<String> read) throws Exception {
        enter.accept("first");
        CompletableFuture<String> seen = new CompletableFuture<>();
        pool.execute(() -> seen.complete(read.get()));
        Script.say("execute", seen.get());
        enter.accept("second");
        Script.say("submit", pool.submit(read::get).get());
        enter.accept("third");
        Script.say("supplyAsync", CompletableFuture.supplyAsync(read, pool).get());
    }

    /** Apart, so that the other case runs without the library. */
    private static final class Ttl {
        static ThreadLocal<String> local() {
            return new TransmittableThreadLocal<>();
        }
    }
}
