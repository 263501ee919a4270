package com.shop.evidence;

import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Main ends at once. A server thread lives until the first line of input, and a periodic task until the second. */
public final class Lingers {
    public static void main(String[] args) {
        Stage.pool("forgotten", 1).execute(() -> {});
        Future<?> periodic = Executors.newScheduledThreadPool(1, Stage.named("timer"))
                .scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.HOURS);
        Thread canceller = new Thread(() -> Stage.unchecked(() -> {
            Stage.pause("scheduled");
            periodic.cancel(false);
        }));
        canceller.setDaemon(true);
        Runnable serve = () -> Stage.unchecked(() -> {
            Stage.pause("serving");
            canceller.start();
        });
        new Thread(serve, "server").start();
    }
}
