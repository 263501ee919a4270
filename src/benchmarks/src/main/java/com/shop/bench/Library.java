package com.shop.bench;

import cn.hippo4j.core.executor.DynamicThreadPoolExecutor;
import cn.hippo4j.core.plugin.impl.TaskRejectNotifyAlarmPlugin;
import com.alibaba.ttl.TransmittableThreadLocal;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.dromara.dynamictp.core.aware.AwareManager;
import org.dromara.dynamictp.core.aware.AwareTypeEnum;
import org.dromara.dynamictp.core.executor.DtpExecutor;
import org.dromara.dynamictp.core.executor.ScheduledDtpExecutor;
import org.dromara.dynamictp.core.support.ExecutorWrapper;

/** What a program has to do in its own code to use a peer. Each gets the lightest set-up in which it does its job. */
public enum Library {
    NONE,
    MICROMETER,
    DYNAMIC_TP,
    HIPPO4J,
    JFR,
    TTL,
    OTEL;

    private static final String NAME = "orders";
    private static final TimeUnit KEEP_ALIVE = TimeUnit.HOURS;

    ExecutorService pool(Shape shape, ThreadFactory threads) {
        return switch (this) {
            case MICROMETER -> Peers.micrometer(stockPool(shape, threads));
            case DYNAMIC_TP -> Peers.dynamicTp(shape, threads);
            case HIPPO4J -> Peers.hippo4j(shape, threads);
            default -> stockPool(shape, threads);
        };
    }

    private static ExecutorService stockPool(Shape shape, ThreadFactory threads) {
        return shape == Shape.SCHEDULED
                ? new ScheduledThreadPoolExecutor(shape.core(), threads)
                : new ThreadPoolExecutor(
                        shape.core(), shape.max(), 1, KEEP_ALIVE, shape.queue(), threads, shape.handler());
    }

    Runnable decorate(Runnable task) {
        return this == JFR ? new JfrTask(task) : task;
    }

    /** Gives a context-carrying agent one value to carry from this thread. The caller keeps the result alive. */
    Object enterContext() {
        return switch (this) {
            case TTL -> Peers.transmittableValue();
            case OTEL -> Peers.span();
            default -> this;
        };
    }

    /** A class of its own, so that the stock pool and pooltrace run without the peers' jars. */
    private static final class Peers {
        static ExecutorService micrometer(ExecutorService pool) {
            return ExecutorServiceMetrics.monitor(new SimpleMeterRegistry(), pool, NAME);
        }

        static ExecutorService dynamicTp(Shape shape, ThreadFactory threads) {
            int core = shape.core();
            DtpExecutor pool = shape == Shape.SCHEDULED
                    ? new ScheduledDtpExecutor(core, core, 1, KEEP_ALIVE, shape.queue(), threads, shape.handler())
                    : new DtpExecutor(core, shape.max(), 1, KEEP_ALIVE, shape.queue(), threads);
            pool.setThreadPoolName(NAME);
            pool.setNotifyEnabled(false);
            // All but the rejection alarm, which needs a Spring context.
            pool.setAwareNames(Set.of(
                    AwareTypeEnum.PERFORMANCE_MONITOR_AWARE.getName(), AwareTypeEnum.TASK_TIMEOUT_AWARE.getName()));
            pool.setRejectHandler(shape.handler());
            AwareManager.register(ExecutorWrapper.of(pool));
            return pool;
        }

        static ExecutorService hippo4j(Shape shape, ThreadFactory threads) {
            if (shape == Shape.SCHEDULED) {
                throw new UnsupportedOperationException("it has no scheduled pool");
            }
            DynamicThreadPoolExecutor pool = new DynamicThreadPoolExecutor(
                    shape.core(),
                    shape.max(),
                    1,
                    KEEP_ALIVE,
                    0,
                    false,
                    0,
                    shape.queue(),
                    NAME,
                    threads,
                    shape.handler());
            // Its alarms need a Spring context and a server to send them to.
            pool.unregister(TaskRejectNotifyAlarmPlugin.PLUGIN_NAME);
            return pool;
        }

        static Object transmittableValue() {
            TransmittableThreadLocal<String> request = new TransmittableThreadLocal<>();
            request.set(NAME);
            return request;
        }

        @SuppressWarnings("MustBeClosedChecker")
        static Object span() {
            return Span.wrap(SpanContext.create(
                            "1".repeat(32), "1".repeat(16), TraceFlags.getSampled(), TraceState.getDefault()))
                    .makeCurrent();
        }
    }
}
