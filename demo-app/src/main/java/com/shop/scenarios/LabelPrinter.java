package com.shop.scenarios;

import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Never has more labels in flight than printers, and so expects never to be refused. */
final class LabelPrinter {
    private LabelPrinter() {}

    static void play() throws InterruptedException, ExecutionException {
        ExecutorService printer =
                new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>(), Staff.named("labels"));
        int refused = 0;
        for (int parcel = 0; parcel < 100_000 && refused < 50; parcel++) {
            String address = "Parcel " + parcel;
            try {
                printer.submit(() -> address.toUpperCase(Locale.ROOT)).get();
            } catch (RejectedExecutionException e) {
                refused++;
                Thread.sleep(10);
            }
        }
        Staff.sendHome(printer);
        System.out.println(refused + " labels were refused.");
    }
}
