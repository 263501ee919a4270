package io.pooltrace.pool;

import io.pooltrace.capture.model.Origin;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The pools that must behave alike. */
enum Kind {
    JDK,
    TRACED,
    SILENT,
    HANDED_OVER;

    /** What a subclass does in the three hooks. */
    interface Hooks {
        default void before(Thread worker, Runnable task) {}

        default void after(Runnable task, Throwable thrown) {}

        default void terminated(ThreadPoolExecutor pool) {}
    }

    Host host() {
        return new Host() {
            @Override
            public boolean takesOver(TracedPool pool) {
                return Kind.this != HANDED_OVER;
            }

            @Override
            public Origin originOf(TracedPool pool) {
                return Kind.this == TRACED ? new Origin(null, null, null) : null;
            }
        };
    }

    /** Its keep-alive is an hour. */
    ThreadPoolExecutor build(int core, int max, BlockingQueue<Runnable> queue, ThreadFactory factory, Hooks hooks) {
        if (this == JDK) {
            return new ThreadPoolExecutor(core, max, 1, TimeUnit.HOURS, queue, factory) {
                @Override
                protected void beforeExecute(Thread worker, Runnable task) {
                    hooks.before(worker, task);
                }

                @Override
                protected void afterExecute(Runnable task, Throwable thrown) {
                    hooks.after(task, thrown);
                }

                @Override
                protected void terminated() {
                    hooks.terminated(this);
                }
            };
        }
        Substitution.install(host());
        return new TracedPool(core, max, 1, TimeUnit.HOURS, queue, factory) {
            @Override
            protected void beforeExecute(Thread thread, Runnable runnable) {
                hooks.before(thread, runnable);
            }

            @Override
            protected void afterExecute(Runnable runnable, Throwable failure) {
                hooks.after(runnable, failure);
            }

            @Override
            protected void terminated() {
                hooks.terminated(this);
            }
        };
    }
}
