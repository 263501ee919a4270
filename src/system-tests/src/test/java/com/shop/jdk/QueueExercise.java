package com.shop.jdk;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.shop.Script;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadPoolExecutor;

/** Calls a queue's methods at random. If it is a pool's queue, the pool's only worker is held until the end. */
final class QueueExercise implements Transcript.Exercise {
    private static final List<Item> RAN = Collections.synchronizedList(new ArrayList<>());

    record Item(int number) implements Runnable, Serializable {
        @Override
        public void run() {
            RAN.add(this);
        }

        @Override
        public String toString() {
            return "#" + number;
        }
    }

    /** Few, so that one object is often queued twice. */
    private final List<Item> items = List.of(new Item(1), new Item(2), new Item(3), new Item(4), new Item(5));

    private final CountDownLatch gate = new CountDownLatch(1);
    private final ThreadPoolExecutor pool;
    private BlockingQueue<Runnable> queue;

    /** Lives across other operations, which the queue must tell it of. */
    private Iterator<Runnable> iterator;

    QueueExercise(BlockingQueue<Runnable> queue, boolean pooled) {
        this.queue = queue;
        iterator = queue.iterator();
        pool = pooled ? heldPool(queue, gate) : null;
    }

    private static ThreadPoolExecutor heldPool(BlockingQueue<Runnable> queue, CountDownLatch gate) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(1, 1, 1, DAYS, queue, Script.named("orders"));
        pool.execute(() -> Script.await(gate));
        return pool;
    }

    @Override
    public Object step(SplittableRandom random) {
        Item item = items.get(random.nextInt(items.size()));
        int choice = random.nextInt(32);
        return choice + " " + item + " " + Transcript.outcome(() -> operate(choice, item)) + " " + queue;
    }

    @SuppressWarnings("unchecked")
    private Object operate(int choice, Item item) throws Exception {
        List<Runnable> out = new ArrayList<>();
        return switch (choice) {
            case 0 -> queue.offer(item);
            case 1 -> queue.offer(item, 1, NANOSECONDS);
            case 2 -> queue.addAll(List.of(item, item));
            case 3 -> queue.offer(null);
            case 4 -> {
                if (queue.remainingCapacity() > 0) {
                    queue.put(item);
                }
                yield queue.remainingCapacity();
            }
            case 5 -> queue.poll();
            case 6 -> queue.poll(1, NANOSECONDS);
            case 7 -> queue.isEmpty() ? queue.element() : queue.take();
            case 8 -> queue.peek() + " " + queue.size() + " " + queue.contains(item);
            case 9 -> pool == null ? queue.remove(item) : pool.remove(item);
            case 10 -> queue.removeIf(item::equals);
            case 11 -> queue.retainAll(items.subList(0, item.number));
            case 12 -> queue.drainTo(out, item.number) + " " + out;
            case 13 -> {
                queue.clear();
                yield queue.size();
            }
            case 14 -> {
                iterator = queue.iterator();
                yield iterator.hasNext();
            }
            case 15, 16 -> iterator.next();
            case 17 -> {
                iterator.remove();
                yield iterator.hasNext();
            }
            case 18 -> {
                queue.forEach(out::add);
                yield out + " " + queue.stream().toList() + " " + List.of(queue.toArray(new Runnable[0]));
            }
            case 19 -> {
                byte[] bytes = Transcript.serialise(queue);
                if (pool == null) {
                    queue = (BlockingQueue<Runnable>) Transcript.deserialise(bytes);
                }
                yield Base64.getEncoder().encodeToString(bytes);
            }
            default -> submit(item);
        };
    }

    private boolean submit(Item item) {
        if (pool == null) {
            return queue.add(item);
        }
        pool.execute(item);
        return true;
    }

    /** Runs what is left, and then the same again from a pool whose queue was read back from bytes. */
    @Override
    @SuppressWarnings("unchecked")
    public Object finish() throws Exception {
        BlockingQueue<Runnable> copy = (BlockingQueue<Runnable>) Transcript.deserialise(Transcript.serialise(queue));
        RAN.clear();
        gate.countDown();
        if (pool != null) {
            Script.drain(pool);
        }
        CountDownLatch copyGate = new CountDownLatch(1);
        ThreadPoolExecutor revived = heldPool(copy, copyGate);
        copy.poll();
        revived.execute(items.get(0));
        copyGate.countDown();
        Script.drain(revived);
        return RAN.toString();
    }
}
