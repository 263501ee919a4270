package io.pooltrace.analysis.whatif;

import io.pooltrace.recording.PoolInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Settings as a pool's owner writes them, and where. */
public record Recipe(String where, List<String> lines) {
    private static final String SPRING = "org.springframework.scheduling.concurrent.ThreadPool";
    private static final long SECOND = 1_000_000;

    /** A recording does not tell which of a framework's ways configured the pool, so it gives each of them. */
    static List<Recipe> of(PoolInfo pool, Sizing sizing, Sizing recorded) {
        boolean keepAlive = sizing.keepAliveMicros() != recorded.keepAliveMicros();
        boolean queue = sizing.queue() != recorded.queue();
        String owner = Objects.requireNonNullElse(pool.owner(), "");
        if (QueueKind.of(pool) == QueueKind.GROW_FIRST) {
            return tomcat(sizing, owner.endsWith(".StandardThreadExecutor"), queue, keepAlive);
        } else if (owner.startsWith(SPRING)) {
            return spring(pool, sizing, queue, keepAlive);
        }
        String where = owner.isEmpty()
                ? "In the code" + at(pool) + ", keeping any thread factory and handler"
                : "Through " + owner + ", which builds the pool" + at(pool) + ", the equivalent of";
        return List.of(new Recipe(where, List.of(constructor(pool, sizing))));
    }

    private static String at(PoolInfo pool) {
        return pool.site() == null ? "" : " at " + pool.site();
    }

    private static String constructor(PoolInfo pool, Sizing sizing) {
        long micros = sizing.keepAliveMicros();
        String keepAlive = micros % SECOND == 0
                ? micros / SECOND + "L, TimeUnit.SECONDS"
                : micros % 1000 == 0 ? micros / 1000 + "L, TimeUnit.MILLISECONDS" : micros + "L, TimeUnit.MICROSECONDS";
        String queue;
        if (sizing.queue() == 0) {
            queue = "SynchronousQueue<>()";
        } else if (sizing.queue() == PoolInfo.UNBOUNDED) {
            queue = "LinkedBlockingQueue<>()";
        } else {
            boolean array = pool.queueClass().endsWith(".ArrayBlockingQueue");
            queue = (array ? "Array" : "Linked") + "BlockingQueue<>(" + sizing.queue() + ")";
        }
        return "new ThreadPoolExecutor(" + literal(sizing.core()) + ", " + literal(sizing.max()) + ", " + keepAlive
                + ", new " + queue + ")";
    }

    private static String literal(int size) {
        return size == Integer.MAX_VALUE ? "Integer.MAX_VALUE" : Integer.toString(size);
    }

    private static List<Recipe> spring(PoolInfo pool, Sizing sizing, boolean queue, boolean keepAlive) {
        String prefix = "spring.task.execution.pool.";
        List<String> keys =
                new ArrayList<>(List.of(prefix + "core-size=" + sizing.core(), prefix + "max-size=" + sizing.max()));
        List<String> calls = new ArrayList<>(List.of(
                "executor.setCorePoolSize(" + literal(sizing.core()) + ");",
                "executor.setMaxPoolSize(" + literal(sizing.max()) + ");"));
        if (queue) {
            keys.add(prefix + "queue-capacity=" + sizing.queue());
            calls.add("executor.setQueueCapacity(" + literal(sizing.queue()) + ");");
        }
        if (keepAlive) {
            // Spring takes whole seconds.
            long seconds = (sizing.keepAliveMicros() + SECOND - 1) / SECOND;
            keys.add(prefix + "keep-alive=" + seconds + "s");
            calls.add("executor.setKeepAliveSeconds(" + seconds + ");");
        }
        Recipe boot = new Recipe("In application.properties, if Spring Boot builds the executor", keys);
        Recipe bean = new Recipe("On the bean, if the application builds it" + at(pool), calls);
        return pool.name().equals("task") ? List.of(boot, bean) : List.of(bean, boot);
    }

    private static List<Recipe> tomcat(Sizing sizing, boolean shared, boolean queue, boolean keepAlive) {
        String prefix = "server.tomcat.threads.";
        List<String> keys =
                new ArrayList<>(List.of(prefix + "min-spare=" + sizing.core(), prefix + "max=" + sizing.max()));
        String attributes = "minSpareThreads=\"" + sizing.core() + "\" maxThreads=\"" + sizing.max() + "\"";
        if (queue) {
            keys.add(prefix + "max-queue-capacity=" + sizing.queue());
            attributes += " maxQueueSize=\"" + sizing.queue() + "\"";
        }
        if (keepAlive) {
            long millis = (sizing.keepAliveMicros() + 999) / 1000;
            keys.add("# No property sets the keep-alive; set threadsMaxIdleTime=" + millis + " on the connector.");
            attributes += (shared ? " maxIdleTime=\"" : " threadsMaxIdleTime=\"") + millis + "\"";
        }
        Recipe xml =
                new Recipe("In server.xml, on the " + (shared ? "<Executor>" : "<Connector>"), List.of(attributes));
        return shared ? List.of(xml) : List.of(new Recipe("In Spring Boot's application.properties", keys), xml);
    }
}
