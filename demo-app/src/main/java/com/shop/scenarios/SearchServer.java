package com.shop.scenarios;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** An event loop hands searches to a pool whose overflow runs on whoever submits it. */
@SuppressWarnings("FutureReturnValueIgnored")
final class SearchServer {
    private SearchServer() {}

    static void play() throws InterruptedException {
        ExecutorService loop = Executors.newSingleThreadExecutor(Staff.named("event-loop"));
        ExecutorService search = new ThreadPoolExecutor(
                2,
                2,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(2),
                Staff.named("search"),
                new ThreadPoolExecutor.CallerRunsPolicy());
        for (int request = 0; request < 25; request++) {
            loop.execute(() -> search.submit(SearchServer::search));
            Thread.sleep(20);
        }
        Staff.sendHome(loop);
        Staff.sendHome(search);
    }

    private static String search() throws InterruptedException {
        Thread.sleep(200);
        return "kettle";
    }
}
