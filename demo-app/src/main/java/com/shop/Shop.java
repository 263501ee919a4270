package com.shop;

import com.shop.scenarios.Scenarios;
import java.time.Duration;

/** A day at the shop in three seconds: a rush that is a little too big, then a lull. */
public final class Shop {
    private static final String[] RUSH = {"kettle", "teapot", "toaster", "blender", "whisk", "ladle", "colander"};

    private Shop() {}

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            Scenarios.run(args);
            return;
        }
        try (Orders orders = new Orders(new Payments(Duration.ofMillis(500)))) {
            System.out.println("The shop opens, and " + RUSH.length + " customers rush in.");
            for (String item : RUSH) {
                System.out.println("  " + item + ": " + (orders.place(item) ? "accepted" : "too busy, try later"));
            }

            System.out.println("A lull.");
            Thread.sleep(2500);

            System.out.println("The last customer tries again.");
            String item = RUSH[RUSH.length - 1];
            System.out.println("  " + item + ": " + (orders.place(item) ? "accepted" : "still too busy"));
        }
    }
}
