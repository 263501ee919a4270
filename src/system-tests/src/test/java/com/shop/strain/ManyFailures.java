package com.shop.strain;

import com.shop.Script;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Fails at hundreds of different lines and reads each failure. Then fails in a new way, and leaves that unread. */
public final class ManyFailures {
    public static final int LINES = 600;
    public static final String NEW_FAILURE = "the books do not balance";

    public static void main(String[] args) throws InterruptedException {
        ExecutorService rules = Executors.newFixedThreadPool(1, Script.named("rules"));
        for (int line = 1; line <= LINES; line++) {
            RuntimeException failure = new IllegalArgumentException("rule " + line);
            failure.setStackTrace(
                    new StackTraceElement[] {new StackTraceElement("com.shop.Rules", "check", "Rules.java", line)});
            try {
                rules.submit(() -> fail(failure)).get();
            } catch (ExecutionException expected) {
                // Past 200 a second, failures are not told apart by their lines.
                Script.sleep(6);
            }
        }
        Script.drain(rules);
        Script.pause("read");

        ExecutorService accounts = Executors.newFixedThreadPool(1, Script.named("accounts"));
        accounts.submit(() -> fail(new IllegalStateException(NEW_FAILURE)));
        Script.drain(accounts);
    }

    private static void fail(RuntimeException failure) {
        throw failure;
    }
}
