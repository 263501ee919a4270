package com.shop.scenarios;

/** Runs the scenario that the first argument names. */
public final class Scenarios {
    private Scenarios() {}

    public static void run(String[] args) throws Exception {
        System.err.println("There is no scenario named '" + args[0] + "'.");
        System.exit(2);
    }
}
