package com.shop.jdk;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.shop.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;

/** Calls the methods of futures at random: plain ones, and scheduled ones that are not due for hours. */
final class FutureExercise implements Transcript.Exercise {
    private static final int RECENT = 8;

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Script.named("timer"));
    private final List<RunnableFuture<?>> futures = new ArrayList<>(List.of(new FutureTask<>(() -> 0)));

    @Override
    public Object step(SplittableRandom random) {
        int index = futures.size() - 1 - random.nextInt(Math.min(RECENT, futures.size()));
        int choice = random.nextInt(14);
        int number = random.nextInt(1, 9);
        RunnableFuture<?> future = futures.get(index);
        Object outcome = Transcript.outcome(() -> operate(choice, future, number));
        return "%d of %d %s done=%b cancelled=%b queued=%d"
                .formatted(
                        choice,
                        index,
                        outcome,
                        future.isDone(),
                        future.isCancelled(),
                        timer.getQueue().size());
    }

    private Object operate(int choice, RunnableFuture<?> future, int number) throws Exception {
        Callable<Integer> sometimesFails = () -> 60 / (number % 3);
        // The half hour keeps a delay in whole hours the same for as long as the program runs.
        long minutes = 60L * number + 30;
        return switch (choice) {
            case 0 -> futures.add(new FutureTask<>(sometimesFails));
            case 1, 2 -> futures.add((RunnableFuture<?>) timer.schedule(sometimesFails, minutes, MINUTES));
            case 3 ->
                futures.add((RunnableFuture<?>) timer.scheduleWithFixedDelay(() -> {}, minutes, minutes, MINUTES));
            case 4 -> timer.schedule(sometimesFails, number, NANOSECONDS).get();
            case 5 -> future.cancel(false);
            case 6 -> timer.remove(future);
            case 7 -> {
                timer.remove(future);
                future.run();
                yield future.get(0, NANOSECONDS);
            }
            case 8 -> future.get(0, NANOSECONDS);
            case 9 -> future instanceof ScheduledFuture<?> scheduled ? scheduled.getDelay(HOURS) : "no delay";
            case 10 -> futures.indexOf(timer.getQueue().peek());
            case 11 -> Transcript.serialise(future).length;
            case 12 -> {
                timer.setRemoveOnCancelPolicy(number % 2 == 0);
                yield timer.getRemoveOnCancelPolicy();
            }
            default -> {
                timer.purge();
                yield "purged";
            }
        };
    }

    /** What the pool hands back still works outside it. */
    @Override
    public Object finish() {
        List<Object> outcomes = new ArrayList<>();
        for (Runnable left : timer.shutdownNow()) {
            left.run();
            outcomes.add(futures.indexOf(left) + " "
                    + Transcript.outcome(() -> ((RunnableFuture<?>) left).get(0, NANOSECONDS)));
        }
        Script.drain(timer);
        return outcomes;
    }
}
