package com.shop.harm;

import java.util.concurrent.Executors;

/** Builds pools as fast as it can, and drops each unused and without a shutdown. */
public final class Abandoned {
    public static final int POOLS = 150_000;

    public static void main(String[] args) {
        for (int i = 0; i < POOLS; i++) {
            Executors.newCachedThreadPool();
        }
    }
}
