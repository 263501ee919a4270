package com.shop.evidence;

import java.util.concurrent.ExecutorService;

/** A deadlock, and after a line of input, one marker task in the middle of more traffic than a small cap can hold. */
public final class StallThenTraffic {
    public static void main(String[] args) throws Exception {
        ExecutorService orders = Stage.pool("orders", 1);
        Stage.onAll(orders, 1, () -> orders.submit(() -> {}).get());
        Stage.pause("stalled");
        ExecutorService traffic = Stage.pool("traffic", 1);
        for (int batch = 0; batch < 400; batch++) {
            for (int i = 0; i < 1000; i++) {
                traffic.execute(() -> {});
            }
            (batch == 200 ? Stage.pool("marker", 1) : traffic).submit(() -> {}).get();
        }
        System.exit(0);
    }
}
