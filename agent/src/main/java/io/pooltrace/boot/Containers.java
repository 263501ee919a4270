package io.pooltrace.boot;

import io.pooltrace.capture.base.JdkAccess;
import java.util.concurrent.ThreadPoolExecutor;
import jdk.internal.vm.annotation.Hidden;
import org.jspecify.annotations.Nullable;

/** Since Java 21 a stock pool starts its threads in a container, by which thread dumps group them. Ours does too. */
public final class Containers {
    private final long offset = JdkAccess.get().offset(ThreadPoolExecutor.class, "container");

    @Hidden
    public void start(ThreadPoolExecutor pool, Thread thread) {
        Object container = of(pool);
        if (container == null) {
            thread.start();
        } else {
            JdkAccess.get().startIn(container, thread);
        }
    }

    public void close(ThreadPoolExecutor pool) {
        Object container = of(pool);
        if (container != null) {
            JdkAccess.get().close(container);
        }
    }

    private @Nullable Object of(ThreadPoolExecutor pool) {
        Object container = offset < 0 ? null : JdkAccess.get().reference(pool, offset);
        boolean known =
                container != null && container.getClass().getName().equals("jdk.internal.vm.SharedThreadContainer");
        return known ? container : null;
    }
}
