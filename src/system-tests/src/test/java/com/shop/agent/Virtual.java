package com.shop.agent;

import com.shop.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Virtual threads submit 200 tasks, which sleep, to a pool whose workers are virtual too. */
public final class Virtual {
    public static void main(String[] args) throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(4, Script.virtualThreads());
        AtomicInteger ran = new AtomicInteger();
        List<Thread> submitters = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            submitters.add(Script.virtualThreads()
                    .newThread(() -> pool.execute(() -> {
                        Script.sleep(1);
                        ran.incrementAndGet();
                    })));
            submitters.get(i).start();
        }
        for (Thread submitter : submitters) {
            submitter.join();
        }
        Script.drain(pool);
        Script.say("ran", ran);
    }
}
