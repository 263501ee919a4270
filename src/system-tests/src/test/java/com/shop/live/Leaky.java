package com.shop.live;

import com.shop.Script;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Has no pool until its first line of input. Then it builds 400, each under a name of its own. */
public final class Leaky {
    private Leaky() {}

    public static void main(String[] args) {
        Script.pause("no pool");
        for (int i = 0; i < 400; i++) {
            String name = "tenant-" + (char) ('g' + i / 20) + (char) ('g' + i % 20);
            ExecutorService pool = Executors.newFixedThreadPool(1, Script.named(name));
            pool.execute(() -> {});
            Script.drain(pool);
        }
        Script.pause("built");
    }
}
