package com.shop.oracle;

import static java.util.concurrent.TimeUnit.DAYS;

import com.shop.Script;
import com.shop.oracle.Ledger.Submission;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;

/**
 * A pool whose one worker is held while one thread submits and meddles with the queue. So the program knows the place of
 * every task, even of one that is queued many times.
 */
final class MeddledPool {
    private static final int STEPS = 24;

    final ThreadPoolExecutor pool;

    private final QueueKind kind;
    private final String name;
    private final SplittableRandom random;
    private final BlockingQueue<Runnable> queue;
    private final Task[] reused = new Task[3];
    private CountDownLatch release;

    /** To offer this one directly would be to requeue it, which keeps its id. */
    private Task justRejected;

    MeddledPool(QueueKind kind, SplittableRandom random) {
        this.kind = kind;
        this.random = random;
        name = kind.poolName("meddled");
        queue = kind.create();
        pool = new ThreadPoolExecutor(1, 1, 1, DAYS, queue, kind.workers(name), this::evictOrDiscard);
        for (int i = 0; i < reused.length; i++) {
            reused[i] = reusable();
        }
    }

    private Task fresh() {
        return Task.ofAnyClass(random, () -> {});
    }

    /** A heap has no order among equals. */
    private Task reusable() {
        return kind == QueueKind.PRIORITY ? fresh().interchangeable() : fresh();
    }

    private Task anyReused() {
        return reused[random.nextInt(reused.length)];
    }

    void holdAndMeddle() {
        CountDownLatch held = new CountDownLatch(1);
        CountDownLatch gate = new CountDownLatch(1);
        release = gate;
        Task holder = Task.ofAnyClass(random, () -> {
            held.countDown();
            Script.await(gate);
        });
        Submission submission = Ledger.own().submitting(name, holder, holder.type());
        holder.enter(submission, false);
        pool.execute(holder);
        Ledger.submitted(submission, 0);
        Script.await(held);

        reused[random.nextInt(reused.length)] = reusable();
        // Some rounds only submit, so that the queue overflows.
        int choices = random.nextInt(3) == 0 ? 6 : 8;
        for (int step = 0; step < STEPS; step++) {
            switch (random.nextInt(choices)) {
                case 0, 1 -> execute(fresh());
                case 2, 3, 4 -> execute(anyReused());
                // Long enough to show a wait that was taken from a neighbour.
                case 5 -> LockSupport.parkNanos(150_000);
                default -> meddle();
            }
        }
    }

    void release() {
        release.countDown();
    }

    private void execute(Task task) {
        Submission submission = Ledger.own().submitting(name, task, task.type());
        pool.execute(task);
        Ledger.submitted(submission, 0);
        submission.depth = submission.rejected ? Ledger.NONE : queue.size();
        submission.depthPromised = kind.hasKnownDepth();
        justRejected = submission.rejected ? task : null;
        if (submission.dropped) {
            task.enter(submission, true);
            task.leave(0);
        } else {
            task.enter(submission, kind == QueueKind.LIFO);
        }
    }

    private void evictOrDiscard(Runnable task, ThreadPoolExecutor full) {
        Submission submission = Ledger.own().rejected();
        if (random.nextInt(4) > 0) {
            strike(queue.poll());
        }
        submission.dropped = !queue.offer(task);
    }

    private void meddle() {
        switch (random.nextInt(10)) {
            case 0 -> {
                List<Runnable> all = new ArrayList<>(queue);
                queue.clear();
                all.forEach(MeddledPool::strike);
            }
            case 1 -> strike(queue.poll());
            case 2 -> {
                List<Runnable> aside = new ArrayList<>();
                queue.drainTo(aside, 1 + random.nextInt(4));
                aside.forEach(MeddledPool::strike);
                if (random.nextBoolean()) {
                    aside.forEach(task -> execute((Task) task));
                }
            }
            case 3 -> {
                Task task = anyReused();
                strike(queue.remove(task) ? task : null);
            }
            case 4 -> {
                Task task = anyReused();
                strike(pool.remove(task) ? task : null);
            }
            case 5 -> {
                int third = random.nextInt(3);
                List<Runnable> all = new ArrayList<>(queue);
                queue.removeIf(task -> ((Task) task).rank % 3 == third);
                all.stream().filter(task -> !queue.contains(task)).forEach(MeddledPool::strike);
            }
            case 6, 7 -> removeThroughIterator();
            default -> offerDirectly();
        }
    }

    private void removeThroughIterator() {
        List<Runnable> kept = new ArrayList<>();
        for (Iterator<Runnable> tasks = queue.iterator(); tasks.hasNext(); ) {
            Task task = (Task) tasks.next();
            if (random.nextInt(4) == 0) {
                tasks.remove();
                task.leave(Collections.frequency(kept, task));
            } else {
                kept.add(task);
            }
        }
    }

    /** Where no stamp is carried, nothing can tell a direct offer of an object from a submission of it. */
    private void offerDirectly() {
        Task task = kind.carriesStamps() && random.nextBoolean() ? anyReused() : fresh();
        if (task != justRejected && queue.offer(task)) {
            task.enter(null, kind == QueueKind.LIFO);
        }
    }

    private static void strike(Runnable task) {
        if (task != null) {
            ((Task) task).leave(0);
        }
    }
}
