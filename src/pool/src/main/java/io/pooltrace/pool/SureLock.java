package io.pooltrace.pool;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A lock that can be had with the heap full. On JDK 17 a thread allocates in order to queue for one, and a dying worker
 * that failed there would stay counted for good: the pool would neither replace it nor terminate.
 */
@SuppressWarnings("serial")
final class SureLock extends ReentrantLock {
    private static final long RETRY_NANOS = 100_000;

    @Override
    public void lock() {
        try {
            super.lock();
        } catch (OutOfMemoryError cannotQueue) {
            while (!tryLock()) {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }
}
