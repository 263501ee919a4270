package com.shop.findings;

import com.shop.Script;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Returns from {@code main} in the way that its argument names. It exits when standard input closes. */
public final class AfterMain {
    private AfterMain() {}

    public static void main(String[] args) {
        ExecutorService idle =
                args[0].equals("cached") ? Executors.newCachedThreadPool(Script.named("idle")) : Cases.fixed("idle", 2);
        idle.execute(new Cases.Nap(1));
        Thread listener = new Thread(() -> {
            Script.sleep(5_000);
            Script.pause("lingered");
            System.exit(0);
        });
        listener.setDaemon(!args[0].equals("server"));
        listener.start();
        if (args[0].equals("periodic")) {
            Cases.scheduler("ticks", 1).scheduleAtFixedRate(new Cases.Nap(1), 0, 1, TimeUnit.HOURS);
        }
    }
}
