package io.pooltrace.capture.stamp;

import io.pooltrace.capture.base.NotInlined;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One thread's source of task ids. A quiet thread takes them one by one, so that they count 1, 2, 3 over all threads. A
 * busy one takes ever larger blocks, which spares it an atomic update on a line that every submitter writes.
 */
public final class TaskIds {
    private static final int LARGEST_BLOCK = 1024;

    /** A thread is busy after this many submissions, each within {@link #QUICK_MICROS} of the one before. */
    private static final int QUICK_IN_A_ROW = 64;

    private static final long QUICK_MICROS = 20;

    /** The rest of a block is not used after this long, so ids stay close to the order of time. */
    private static final long BLOCK_MICROS = 1000;

    /** One count for the JVM's life, so that a stamp from before a detach can be told by its id. */
    private static final AtomicLong LAST_TAKEN = new AtomicLong();

    private long next;
    private long end;
    private long expiresMicros;
    private int size = 1;
    private int quickInARow;

    /** Every id given out from now on by a new instance is larger than this. */
    public static long lastTaken() {
        return LAST_TAKEN.get();
    }

    public long next(long micros) {
        if (next == end || micros > expiresMicros) {
            takeBlock(micros);
        }
        return next++;
    }

    @NotInlined
    private void takeBlock(long micros) {
        if (micros > expiresMicros) {
            size -= (int) (end - next);
            quickInARow = size > 1 ? quickInARow : 0;
            if (next != end) {
                // If nobody has taken any since, they go back, and a lone submitter's ids have no gaps.
                LAST_TAKEN.compareAndSet(end - 1, next - 1);
            }
        } else if (quickInARow < QUICK_IN_A_ROW) {
            quickInARow++;
        } else {
            size = Math.min(LARGEST_BLOCK, 2 * size);
        }
        next = end;
        long last = LAST_TAKEN.addAndGet(size);
        end = last + 1;
        next = end - size;
        expiresMicros = micros + (size == 1 ? QUICK_MICROS : BLOCK_MICROS);
    }
}
