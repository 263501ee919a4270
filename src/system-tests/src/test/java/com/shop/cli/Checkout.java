package com.shop.cli;

import com.shop.Script;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs as many tasks as its argument says through pool {@code mail}, and fills pool {@code payments} with stuck ones.
 * For each line that it hears, {@code payments} rejects one more.
 */
public final class Checkout {
    private record Charge(CountDownLatch bank) implements Runnable {
        @Override
        public void run() {
            Script.await(bank);
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService mail = Executors.newFixedThreadPool(2, Script.named("mail"));
        int mails = Integer.parseInt(args[0]);
        for (int i = 1; i <= mails; i++) {
            if (i % 1_000 == 0 || i == mails) {
                mail.submit(() -> {}).get();
            } else {
                mail.execute(() -> {});
            }
        }
        ThreadPoolExecutor payments = new ThreadPoolExecutor(
                2,
                2,
                1,
                TimeUnit.MINUTES,
                new ArrayBlockingQueue<>(3),
                Script.named("payments"),
                new ThreadPoolExecutor.DiscardPolicy());
        CountDownLatch bank = new CountDownLatch(1);
        for (int i = 0; i < 5; i++) {
            payments.execute(new Charge(bank));
        }
        Script.say("full");
        while (Script.hear() != null) {
            payments.execute(new Charge(bank));
        }
        bank.countDown();
        Script.drain(payments);
        Script.drain(mail);
    }
}
