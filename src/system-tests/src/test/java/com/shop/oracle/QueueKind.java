package com.shop.oracle;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Comparator;
import java.util.Locale;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** The queues that a pool can have, and what pooltrace promises of each. */
@SuppressWarnings("serial")
enum QueueKind {
    LINKED,
    LINKED_SUBCLASS,
    ARRAY,
    ARRAY_SUBCLASS,
    SYNCHRONOUS,
    PRIORITY,
    DEQUE,
    LIFO,
    TRANSFER,
    WRAPPER,
    SCHEDULED;

    /** Whether the agent came too late to count on altering {@link ArrayBlockingQueue} as it loads. */
    private static final boolean AGENT_IS_LATE = Boolean.getBoolean(Oracle.AGENT_IS_LATE);

    private static final int CAPACITY = 9;

    static final class Worker extends Thread {
        final QueueKind kind;

        private Worker(QueueKind kind, Runnable body, String name) {
            super(body, name);
            this.kind = kind;
        }
    }

    BlockingQueue<Runnable> create() {
        return switch (this) {
            case LINKED -> new LinkedBlockingQueue<>(CAPACITY);
            case LINKED_SUBCLASS ->
                new LinkedBlockingQueue<>(CAPACITY) {
                    @Override
                    public boolean offer(Runnable task) {
                        return remainingCapacity() > 0 && super.offer(task);
                    }
                };
            case ARRAY -> new ArrayBlockingQueue<>(CAPACITY);
            case ARRAY_SUBCLASS ->
                new ArrayBlockingQueue<>(CAPACITY, true) {
                    @Override
                    public Runnable take() throws InterruptedException {
                        Runnable ready = poll();
                        return ready != null ? ready : super.take();
                    }
                };
            case SYNCHRONOUS -> new SynchronousQueue<>();
            case PRIORITY ->
                new PriorityBlockingQueue<>(
                        CAPACITY, Comparator.comparingInt(queued -> queued instanceof Task task ? task.rank : 25));
            case DEQUE -> new LinkedBlockingDeque<>(CAPACITY);
            case LIFO ->
                new LinkedBlockingDeque<>(CAPACITY) {
                    @Override
                    public boolean offer(Runnable task) {
                        return offerFirst(task);
                    }
                };
            case TRANSFER -> new LinkedTransferQueue<>();
            case WRAPPER -> wrap(new LinkedBlockingQueue<>(CAPACITY));
            case SCHEDULED -> throw new IllegalStateException("a scheduled pool makes its own");
        };
    }

    /** A class of the application's own, with one of the JDK's hidden inside. */
    @SuppressWarnings("unchecked")
    private static BlockingQueue<Runnable> wrap(BlockingQueue<Runnable> inner) {
        return (BlockingQueue<Runnable>) Proxy.newProxyInstance(
                QueueKind.class.getClassLoader(), new Class<?>[] {BlockingQueue.class}, (proxy, method, arguments) -> {
                    try {
                        return method.invoke(inner, arguments);
                    } catch (InvocationTargetException thrown) {
                        throw thrown.getCause();
                    }
                });
    }

    boolean carriesStamps() {
        return switch (this) {
            case LINKED, LINKED_SUBCLASS, SCHEDULED -> true;
            case ARRAY, ARRAY_SUBCLASS -> !AGENT_IS_LATE;
            default -> false;
        };
    }

    boolean hasKnownDepth() {
        return this == LINKED || this == ARRAY || this == PRIORITY || this == DEQUE;
    }

    String poolName(String use) {
        return use + "-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    ThreadFactory workers(String pool) {
        AtomicInteger count = new AtomicInteger();
        return body -> new Worker(this, body, pool + "-" + count.incrementAndGet());
    }
}
