package io.pooltrace.recorder;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.Submissions;
import io.pooltrace.recorder.log.Daemon;
import io.pooltrace.recorder.watch.Mailbox;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Reads queues' true sizes on a thread of its own, since an application's queue may be slow or block. */
final class QueueAuditor implements Runnable {
    /** After an audit it rests this many times as long, which bounds its share of a core. */
    private static final int REST_FACTOR = 50;

    private final Mailbox<PoolProbe> requests = new Mailbox<>(1024);
    private @Nullable Thread thread;
    private volatile boolean stopped;

    /** Called by the recorder's thread. A request that does not fit is dropped; it will be made again. */
    void request(PoolProbe pool) {
        if (requests.offer(pool) && thread == null) {
            thread = Daemon.create("pooltrace-audit", this);
            thread.start();
        }
    }

    void stop() {
        stopped = true;
        if (thread != null) {
            thread.interrupt();
        }
    }

    @Override
    public void run() {
        while (!stopped) {
            try {
                PoolProbe pool = requests.take();
                long start = System.nanoTime();
                Submissions.audit(pool);
                long spent = System.nanoTime() - start;
                if (!pool.queue.cheapSize) {
                    LockSupport.parkNanos(Math.min(TimeUnit.SECONDS.toNanos(1), spent * REST_FACTOR));
                }
            } catch (InterruptedException | RuntimeException | Error ignored) {
                // A queue that cannot tell its size keeps the depth that we derive from events.
            }
        }
    }
}
