package com.shop;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Holds as many kilobytes as the argument says while it runs tasks. With none, it finds how many it could hold. */
public final class TightHeap {
    private static final List<byte[]> BALLAST = new ArrayList<>(100_000);

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2, Script.named("orders"));
        // Before the ballast too, so that any buffers have grown by the time that the room is needed.
        work(pool);
        int wanted = args.length == 0 ? Integer.MAX_VALUE : Integer.parseInt(args[0]);
        try {
            while (BALLAST.size() < wanted) {
                BALLAST.add(new byte[1024]);
            }
            work(pool);
        } catch (OutOfMemoryError full) {
            int held = BALLAST.size();
            BALLAST.clear();
            Script.say("outOfMemoryAt", held);
        }
        Script.drain(pool);
    }

    private static void work(ExecutorService pool) {
        for (int batch = 0; batch < 200; batch++) {
            CountDownLatch ran = new CountDownLatch(500);
            for (int i = 0; i < 500; i++) {
                pool.execute(ran::countDown);
            }
            Script.await(ran);
        }
    }
}
