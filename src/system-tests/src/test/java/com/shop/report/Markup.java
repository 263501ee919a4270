package com.shop.report;

import com.shop.Script;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Puts markup in the names of a pool and its worker, in a stack, and in the message of a swallowed exception. */
public final class Markup {
    public static final String NAME = "</script><img src=x onerror=\"document.title='pwned'\"><!--{{script}}&amp;";
    public static final String SECRET = "card 4111 of <b>a customer</b>";

    public static void main(String[] args) throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(1, Script.named(NAME));
        for (int i = 0; i < 20; i++) {
            Runnable failing = () -> {
                Script.sleep(1);
                RuntimeException failure = new IllegalStateException(SECRET, new ArithmeticException(SECRET));
                failure.setStackTrace(
                        new StackTraceElement[] {new StackTraceElement("com.shop." + NAME, "pay", NAME, 1)});
                throw failure;
            };
            pool.submit(failing).isDone();
        }
        Script.drain(pool);
    }
}
