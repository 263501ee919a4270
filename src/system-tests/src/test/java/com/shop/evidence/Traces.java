package com.shop.evidence;

import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;

/** An order whose task has children in another pool, traced by an SLF4J in a loader of its own. Arguments: its jars. */
public final class Traces {
    private static final ExecutorService ORDERS = Stage.pool("orders", 1);
    private static final ExecutorService STOCK = Stage.pool("stock", 1);

    static final class Reserve implements Callable<Integer> {
        @Override
        public Integer call() {
            return 1;
        }
    }

    static final class Order implements Callable<Integer> {
        @Override
        public Integer call() throws Exception {
            return STOCK.submit(new Reserve()).get()
                    + CompletableFuture.supplyAsync(() -> 1, STOCK).get();
        }
    }

    public static void main(String[] jars) throws Exception {
        WeakReference<ClassLoader> loader = placeOrders(jars);
        ORDERS.submit(new Reserve()).get();
        for (int i = 0; i < 20 && loader.get() != null; i++) {
            System.gc();
        }
        System.out.println("collected=" + (loader.get() == null));
        ORDERS.shutdown();
        STOCK.shutdown();
    }

    private static WeakReference<ClassLoader> placeOrders(String[] jars) throws Exception {
        URL[] urls = new URL[jars.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = Path.of(jars[i]).toUri().toURL();
        }
        // The worker is started first, or it would inherit this thread's MDC and protection domains.
        ((ThreadPoolExecutor) ORDERS).prestartCoreThread();
        try (URLClassLoader loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())) {
            Class<?> mdc = loader.loadClass("org.slf4j.MDC");
            Method put = mdc.getMethod("put", String.class, String.class);
            Method clear = mdc.getMethod("clear");
            String[][] entries = {{"traceId", "first"}, {"trace_id", "x".repeat(1000)}, {"request", "third"}};
            for (String[] entry : entries) {
                put.invoke(null, entry[0], entry[1]);
                ORDERS.submit(new Order()).get();
                clear.invoke(null);
            }
            return new WeakReference<>(loader);
        }
    }
}
