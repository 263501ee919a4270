package com.shop.oracle;

import com.shop.oracle.Ledger.Origin;
import com.shop.oracle.Ledger.Start;
import com.shop.oracle.Ledger.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** A task that knows which of its submissions each of its starts belongs to. The monitor guards its mutable fields. */
abstract class Task implements Runnable, Supplier<Task> {
    /** Tasks that were handed over, and have neither finished nor been dropped. */
    static final AtomicInteger OUTSTANDING = new AtomicInteger();

    private static final AtomicInteger SERIALS = new AtomicInteger();

    /** @param submission null for a direct offer */
    private record Place(Submission submission, String type) {}

    final int serial = SERIALS.incrementAndGet();
    int rank;

    private Runnable body;

    /** Its places in the queue, nearest the head first. */
    private final List<Place> places = new ArrayList<>();

    /** Set where the program itself cannot tell which of its places a worker took. */
    private boolean interchangeable;

    private boolean queuedTwice;
    private boolean leftUnseen;

    private static final class Order extends Task {}

    private static final class Invoice extends Task {}

    private static final class Parcel extends Task {}

    static Task ofAnyClass(SplittableRandom random, Runnable body) {
        Task task = switch (random.nextInt(3)) {
            case 0 -> new Order();
            case 1 -> new Invoice();
            default -> new Parcel();
        };
        task.rank = random.nextInt(50);
        task.body = body;
        return task;
    }

    synchronized Task interchangeable() {
        interchangeable = true;
        return this;
    }

    String type() {
        return getClass().getName();
    }

    synchronized boolean isQueued() {
        return !places.isEmpty();
    }

    synchronized void enter(Submission submission, boolean atHead) {
        OUTSTANDING.incrementAndGet();
        if (!interchangeable) {
            queuedTwice = !places.isEmpty();
            places.add(
                    atHead ? 0 : places.size(), new Place(submission, submission == null ? type() : submission.type));
        }
    }

    /** Gives up one of its places without running. */
    synchronized void leave(int place) {
        leftUnseen = true;
        if (!interchangeable) {
            places.remove(place);
        }
        OUTSTANDING.decrementAndGet();
    }

    @Override
    public final void run() {
        long now = System.nanoTime();
        Ledger ledger = Ledger.own();
        ledger.starts.add(start(ledger.lastEndNanos, now));
        body.run();
        ledger.lastEndNanos = System.nanoTime();
        OUTSTANDING.decrementAndGet();
    }

    private synchronized Start start(long fromNanos, long byNanos) {
        boolean carried = ((QueueKind.Worker) Thread.currentThread()).kind.carriesStamps();
        if (interchangeable) {
            return new Start(Origin.ANY_OF_ITS_OBJECT, null, serial, type(), carried, fromNanos, byNanos);
        }
        Place place = places.remove(0);
        if (place.submission == null) {
            return new Start(Origin.DIRECT_OFFER, null, serial, place.type, false, fromNanos, byNanos);
        }
        boolean promised = carried || !(queuedTwice || leftUnseen);
        return new Start(Origin.EXACT, place.submission, serial, place.type, promised, fromNanos, byNanos);
    }

    @Override
    public final Task get() {
        run();
        return this;
    }
}
