package io.pooltrace.capture.buffer;

import io.pooltrace.capture.base.NotInlined;
import java.lang.ref.SoftReference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The writing end of one buffer, for one thread at a time. A write is {@link #reserve}, up to {@link #RECORDS_A_WRITE}
 * records, and {@link #publish}. Times in a buffer never fall: a record that is dated earlier takes the time before it.
 */
public abstract class ThreadBuffer {
    public static final int RECORDS_A_WRITE = 5;
    public static final long LARGEST_VALUE = -1L >>> Chunk.VALUE_SHIFT;

    /** A thread that fills a small page in less than this is busy. */
    private static final long BUSY_MICROS = 100_000;

    /** The objects of a chunk may keep this much alive for each of its records. */
    private static final int HELD_BYTES_A_RECORD = 64;

    private static final int WORDS_A_CACHE_LINE = 8;

    final PageSupply supply;

    /** The reader takes it, and from there follows the links. */
    private @Nullable Chunk first;

    /** The reader looks at this only to estimate how much there is to read, so any earlier value will do. */
    Chunk chunk = new Chunk(null, 0, 0);

    private int count;
    private long micros;

    protected ThreadBuffer(PageSupply supply) {
        this.supply = supply;
        first = chunk;
    }

    final Chunk takeFirst() {
        Chunk start = Objects.requireNonNull(first, "a buffer has one reader");
        first = null;
        return start;
    }

    /** Called before a chunk's first record. A chunk must not depend on another, since any can be lost. */
    protected abstract void chunkBegins();

    /** Counts a full chunk's events, and gives what books them as lost. */
    protected abstract Runnable lossOf(long[] words, @Nullable Object[] objects, int records);

    /** Makes room for a write, all of whose records have that time. False if there is none. */
    protected final boolean reserve(long atMicros) {
        Chunk current = chunk;
        micros = Math.max(micros, atMicros);
        return (count + RECORDS_A_WRITE <= current.limit && micros - current.baseMicros <= Chunk.LONGEST_MICROS)
                || turnPage();
    }

    /** {@code value} is from 0 to {@link #LARGEST_VALUE}. */
    protected final void put(int tag, long value, long secondWord) {
        Chunk current = chunk;
        long[] words = current.words;
        words[2 * count + 1] = secondWord;
        words[2 * count] = value << Chunk.VALUE_SHIFT | (micros - current.baseMicros) << Chunk.TAG_BITS | tag;
        count++;
    }

    /** A record with an object, which keeps about {@code heldBytes} alive. */
    @NotInlined
    @SuppressWarnings("NullAway") // reserve has provided the page.
    protected final void put(int tag, long value, long secondWord, Object object, int heldBytes) {
        put(tag, value, secondWord);
        Chunk current = chunk;
        current.page.objects[count - 1] = object;
        current.heldBytes += heldBytes;
        if (current.heldBytes > current.size * HELD_BYTES_A_RECORD) {
            current.limit = 0;
        }
    }

    protected final void publish() {
        chunk.publish(count);
    }

    /** The number of the latest record. */
    protected final long lastRecord() {
        return chunk.firstRecord + count - 1;
    }

    /** Changes some bits of a published record's value. That comes too late if the reader has been there. */
    protected final void amend(long record, long mask, long bits) {
        long[] words = chunk.words;
        long at = 2 * (record - chunk.firstRecord);
        if (at >= 0 && at < words.length) {
            words[(int) at] = (words[(int) at] & ~(mask << Chunk.VALUE_SHIFT)) | bits << Chunk.VALUE_SHIFT;
        }
    }

    public static int tagOf(long firstWord) {
        return (int) firstWord & ((1 << Chunk.TAG_BITS) - 1);
    }

    public static long valueOf(long firstWord) {
        return firstWord >>> Chunk.VALUE_SHIFT;
    }

    @NotInlined
    private boolean turnPage() {
        Chunk full = chunk;
        boolean busy = full.size > 0 && micros - full.baseMicros < BUSY_MICROS * (full.size / PageSupply.SMALL);
        Page page = supply.take(busy);
        if (page == null) {
            return false;
        }
        Chunk fresh;
        try {
            fresh = new Chunk(page, micros, full.firstRecord + count);
            chunkBegins();
            if (supply.charge(full)) {
                soften(full);
            }
        } catch (OutOfMemoryError | StackOverflowError noRoom) {
            supply.drop(page.objects.length);
            return false;
        }
        chunk = fresh;
        count = 0;
        full.next = fresh;
        // Takes all the cache lines at once. Met one by one, each would stall the queue's next atomic update.
        for (int i = 0; i < page.words.length; i += WORDS_A_CACHE_LINE) {
            page.words[i] = 0;
        }
        supply.signal.wakeIfAsleep();
        return true;
    }

    private void soften(Chunk full) {
        Page page = full.page;
        if (page == null) {
            return;
        }
        try {
            full.loss = lossOf(page.words, page.objects, (int) full.get());
            full.softPage = new SoftReference<>(page);
            full.page = null;
            full.words = Chunk.NO_WORDS;
        } catch (OutOfMemoryError | StackOverflowError ignored) {
            // It stays as it is.
        }
    }
}
