package com.shop.agent;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.shop.Script;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Builds one pool in each method that returns one, and prints the name of the thread that ran a task on it. */
public final class SiteShapes {
    private static int one = 1;

    public static void main(String[] args) throws Exception {
        Method[] methods = SiteShapes.class.getDeclaredMethods();
        Arrays.sort(methods, Comparator.comparing(Method::getName));
        for (Method shape : methods) {
            if (shape.getReturnType() == ExecutorService.class) {
                ExecutorService pool = (ExecutorService) shape.invoke(null);
                Script.say(
                        shape.getName(),
                        pool.submit(() -> Thread.currentThread().getName()).get());
                Script.drain(pool);
            }
        }
        try {
            new ThreadPoolExecutor(2, one, 0, SECONDS, queue());
        } catch (IllegalArgumentException refused) {
            Script.say("refused", Arrays.asList(refused.getMessage(), Arrays.asList(refused.getStackTrace())));
        }
    }

    static BlockingQueue<Runnable> queue() {
        return new LinkedBlockingQueue<>();
    }

    static ExecutorService fiveArguments() {
        return new ThreadPoolExecutor(1, 1, 0, SECONDS, queue());
    }

    static ExecutorService withFactory() {
        return new ThreadPoolExecutor(1, 1, 0, SECONDS, queue(), Executors.defaultThreadFactory());
    }

    static ExecutorService withHandler() {
        return new ThreadPoolExecutor(1, 1, 0, SECONDS, queue(), new ThreadPoolExecutor.DiscardPolicy());
    }

    static ExecutorService withBoth() {
        return new ThreadPoolExecutor(1, 1, 0, SECONDS, queue(), Executors.defaultThreadFactory(), (task, pool) -> {});
    }

    static ExecutorService asArgument() {
        return Executors.unconfigurableExecutorService(new ThreadPoolExecutor(1, 1, 0, SECONDS, queue()));
    }

    static ExecutorService inConditional() {
        return one == 0
                ? null
                : new ThreadPoolExecutor(one > 0 ? 1 : 2, one > 1 || one < 0 ? 3 : 2, 0, SECONDS, queue());
    }

    static ExecutorService withSwitch() {
        return new ThreadPoolExecutor(
                1,
                switch (one) {
                    case 0 -> throw new IllegalStateException();
                    case 1 -> 2;
                    default -> 3;
                },
                one * 2L,
                SECONDS,
                queue());
    }

    /** The compiler moves the half-built pool into variables. */
    static ExecutorService withTryInArgument() {
        return new ThreadPoolExecutor(
                1,
                switch (one) {
                    case 0 -> 1;
                    default -> {
                        try {
                            yield Integer.parseInt("x");
                        } catch (NumberFormatException e) {
                            yield 2;
                        }
                    }
                },
                0,
                SECONDS,
                queue());
    }

    interface Maker {
        ThreadPoolExecutor make(int core, int max, long time, TimeUnit unit, BlockingQueue<Runnable> queue);
    }

    static ExecutorService constructorReference() {
        Maker maker = ThreadPoolExecutor::new;
        return maker.make(1, 1, 0, SECONDS, queue());
    }

    static ExecutorService serializedReference() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject((Maker & Serializable) ThreadPoolExecutor::new);
        Maker maker = (Maker) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        return maker.make(1, 1, 0, SECONDS, queue());
    }

    static ExecutorService anonymousSubclass() {
        return new ThreadPoolExecutor(1, 1, 0, SECONDS, queue()) {
            @Override
            public void execute(Runnable task) {
                super.execute(task);
            }
        };
    }

    static class Named extends ThreadPoolExecutor {
        Named(ThreadFactory factory) {
            super(1, 1, 0, SECONDS, queue(), factory);
        }

        Named() {
            this(Executors.defaultThreadFactory());
        }
    }

    static ExecutorService namedSubclass() {
        return new Named();
    }

    static ExecutorService subclassOfSubclass() {
        return new Named() {};
    }

    static ExecutorService fixed() {
        return Executors.newFixedThreadPool(1);
    }

    static ExecutorService cached() {
        return Executors.newCachedThreadPool(Executors.defaultThreadFactory());
    }

    static ExecutorService single() {
        return Executors.newSingleThreadExecutor();
    }
}
