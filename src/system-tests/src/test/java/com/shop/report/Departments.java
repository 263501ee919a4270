package com.shop.report;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.shop.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Two hundred pools, busy for as many rounds of 10 ms as the argument says. The last is resized halfway. */
public final class Departments {
    private static final String[] JOBS = {
        "orders", "mail", "stock", "prices", "search", "labels", "returns", "reviews", "images", "invoices"
    };
    private static final String[] CITIES = {
        "oslo", "lima", "rome", "kyiv", "doha", "baku", "riga", "bern", "suva", "apia",
        "lyon", "cork", "graz", "pune", "kobe", "perth", "quito", "accra", "dakar", "hanoi"
    };

    public static void main(String[] args) throws InterruptedException {
        List<ThreadPoolExecutor> pools = new ArrayList<>();
        for (String job : JOBS) {
            for (String city : CITIES) {
                pools.add(new ThreadPoolExecutor(
                        2, 2, 0, SECONDS, new ArrayBlockingQueue<>(1_000), Script.named(job + "-" + city)));
            }
        }
        Random random = new Random(1);
        int rounds = Integer.parseInt(args[0]);
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < pools.size(); i++) {
                if (round == 0 || random.nextInt(3 + i % 17) == 0) {
                    int millis = 1 + random.nextInt(20);
                    pools.get(i).execute(() -> Script.sleep(millis));
                }
            }
            if (round == rounds / 2) {
                pools.get(pools.size() - 1).setMaximumPoolSize(4);
            }
            Script.sleep(10);
        }
        for (ThreadPoolExecutor pool : pools) {
            Script.drain(pool);
        }
    }
}
