package com.shop;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.PriorityBlockingQueue;

/** Uses a queue in the way that the argument names, and leaves the true waits in {@code waits.txt}. */
public final class Waits {
    public static final int BATCH = 250_000;
    public static final int BATCHES = 4;

    /** After meddling, this many tasks go through the emptied queue in the ordinary way. */
    public static final int ORDINARY_TAIL = 6;

    private final Random random = new Random(2027);
    private final WaitLedger ledger;
    private final BlockingQueue<Runnable> queue;
    private final WaitLedger.Job shared;

    private Waits(BlockingQueue<Runnable> queue) {
        this.queue = queue;
        this.ledger = new WaitLedger(queue);
        this.shared = job();
    }

    public static void main(String[] args) throws IOException {
        Waits waits =
                new Waits(args[0].equals("priority") ? new PriorityBlockingQueue<>() : new LinkedBlockingQueue<>());
        switch (args[0]) {
            case "million" -> waits.oneRunnableAMillionTimes();
            case "priority" -> waits.rounds(() -> {}, false);
            case "meddle" -> waits.meddle();
            default -> throw new IllegalArgumentException(args[0]);
        }
        waits.ledger.close(Path.of("waits.txt"));
    }

    private WaitLedger.Job job() {
        return ledger.new Job(random.nextInt(100), () -> {});
    }

    private void oneRunnableAMillionTimes() {
        for (int batch = 0; batch < BATCHES; batch++) {
            for (int i = 0; i < BATCH; i++) {
                ledger.execute(shared);
            }
            Script.pause("batch");
        }
    }

    private void meddle() {
        rounds(this::clear, true);
        rounds(() -> ledger.strike(queue.poll()), true);
        rounds(() -> ledger.offerDirectly(random.nextBoolean() ? shared : job()), true);
        rounds(() -> ledger.strike(queue.remove(shared) ? shared : null), true);
        rounds(() -> ledger.strike(ledger.pool.remove(shared) ? shared : null), true);
        Script.sleep(20);
        ledger.whileBlocked(() -> {
            for (int i = 0; i < ORDINARY_TAIL; i++) {
                ledger.execute(shared);
                Script.sleep(1);
            }
        });
    }

    private void clear() {
        Object[] cleared = queue.toArray();
        queue.clear();
        for (Object job : cleared) {
            ledger.strike((Runnable) job);
        }
    }

    /** Mixes submissions, meddling, and gaps that are long enough to show a start matched to the wrong submission. */
    private void rounds(Runnable meddling, boolean reuseTask) {
        for (int round = 0; round < 25; round++) {
            ledger.whileBlocked(() -> {
                for (int step = 0; step < 12; step++) {
                    switch (random.nextInt(6)) {
                        case 0 -> meddling.run();
                        case 1, 2 -> Script.sleep(1);
                        case 3 -> ledger.execute(job());
                        default -> ledger.execute(reuseTask ? shared : job());
                    }
                }
            });
        }
    }
}
