package io.pooltrace.pool;

import io.pooltrace.capture.model.Origin;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * What our pools ask of the JVM they live in. The agent installs a subclass. This class answers as if there were no
 * agent: every pool runs on our machinery, untraced, and starts its threads in the ordinary way.
 */
public class Host {
    /**
     * Called once, from a public constructor of {@link TracedPool}: the stock constructor has finished and a subclass's
     * has not begun. During this call the pool behaves as a stock pool, so one that is turned down can be traced in
     * place from here.
     *
     * @return false, or throw, to hand this instance over to the stock implementation for good
     */
    public boolean takesOver(TracedPool pool) {
        return true;
    }

    /** Called next, on the same thread, for a pool that was taken over. Null leaves it untraced. */
    public @Nullable Origin originOf(TracedPool pool) {
        return null;
    }

    /** Starts a worker's thread. Newer JDKs do that through the pool's thread container, which only an agent can reach. */
    public void startWorker(ThreadPoolExecutor pool, Thread thread) {
        thread.start();
    }

    /** The pool will start no more threads, so its thread container can be closed. Must not throw. */
    public void release(ThreadPoolExecutor pool) {}
}
