package com.shop.bench;

import java.util.Locale;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** A way of using a pool. Each is {@link #EXECUTE} with one or two things changed. */
public enum Shape {
    EXECUTE("5 µs tasks, linked queue, 2 workers, 1 submitter", 100_000),
    EMPTY("empty tasks", 600_000),
    MIXED("tasks of three classes, in no order", 400_000),
    SUBMIT("submit", 100_000),
    SUPPLY_ASYNC("supplyAsync", 100_000),
    ARRAY("array queue", 100_000),
    SYNCHRONOUS("a cached pool, with its synchronous queue", 30_000),
    PRIORITY("priority queue", 100_000),
    SCHEDULED("a scheduled pool, no delay", 100_000),
    WORKERS_1("1 worker", 50_000),
    WORKERS_200("200 workers", 60_000),
    SUBMITTERS_4("4 submitters of empty tasks", 600_000),
    SUBMITTERS_16("16 submitters", 100_000),
    STORM_ABORT("every task rejected, by AbortPolicy", 100_000),
    STORM_DISCARD("every task rejected, by DiscardPolicy", 600_000),
    BACKLOG("a million empty tasks queued before the first runs", 1_000_000),
    SLOW("tasks that sleep 1,000 µs, 64 workers", 15_000);

    static final int STORM_QUEUE = 16;

    public final String description;

    /** In one round. */
    public final int tasks;

    Shape(String description, int tasks) {
        this.description = description;
        this.tasks = tasks;
    }

    /** Whether a task computes for 5 µs. */
    public boolean computes() {
        return this != EMPTY && this != SUBMITTERS_4 && this != SLOW && !holdsWorkers();
    }

    boolean isStorm() {
        return this == STORM_ABORT || this == STORM_DISCARD;
    }

    /** Whether the workers are kept blocked until everything has been submitted. */
    boolean holdsWorkers() {
        return isStorm() || this == BACKLOG;
    }

    int core() {
        return switch (this) {
            case SYNCHRONOUS -> 0;
            case WORKERS_1 -> 1;
            case WORKERS_200 -> 200;
            case SLOW -> 64;
            default -> 2;
        };
    }

    int max() {
        return this == SYNCHRONOUS ? Integer.MAX_VALUE : core();
    }

    int submitters() {
        return switch (this) {
            case SUBMITTERS_4 -> 4;
            case SUBMITTERS_16 -> 16;
            default -> 1;
        };
    }

    /** A submitter stays at most two batches ahead of the workers. In a cached pool each task ahead takes a thread. */
    int batch() {
        return this == SYNCHRONOUS ? 16 : 1000;
    }

    BlockingQueue<Runnable> queue() {
        return switch (this) {
            case ARRAY -> new ArrayBlockingQueue<>(4 * batch());
            case SYNCHRONOUS -> new SynchronousQueue<>();
            case PRIORITY -> new PriorityBlockingQueue<>();
            case STORM_ABORT, STORM_DISCARD -> new LinkedBlockingQueue<>(STORM_QUEUE);
            default -> new LinkedBlockingQueue<>();
        };
    }

    RejectedExecutionHandler handler() {
        return this == STORM_DISCARD ? new ThreadPoolExecutor.DiscardPolicy() : new ThreadPoolExecutor.AbortPolicy();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
