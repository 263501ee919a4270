package io.pooltrace.capture;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A capped supply of chunks of one size. Any thread takes; only the reader gives back. */
final class ChunkPool {
    private static final int WORDS_ALWAYS_KEPT = 32 << 10;
    private static final int WAKE_EVERY_WORDS = 128 << 10;

    /** In each chunk. */
    final int words;

    private final Session session;

    /** Free chunks lie from {@link #taken} up to {@link #returned}. There is a slot for every chunk. */
    private final @Nullable Chunk[] ring;

    private final AtomicLong taken = new AtomicLong();
    private final AtomicInteger made = new AtomicInteger();

    /** Written by the reader after the slot. */
    private volatile long returned;

    private long takenAtLastTrim;

    ChunkPool(Session session, long bytes, int words) {
        this.words = words;
        this.session = session;
        this.ring = new Chunk[(int) Math.max(2, bytes / Chunk.bytes(words))];
    }

    /** A free chunk, or null if the cap is reached or the heap is full. */
    @Nullable
    Chunk take() {
        for (long index = taken.get(); index < returned; index = taken.get()) {
            Chunk chunk = ring[(int) (index % ring.length)];
            if (taken.compareAndSet(index, index + 1)) {
                wakeNowAndThen(index);
                return chunk;
            }
        }
        return make();
    }

    private @Nullable Chunk make() {
        if (made.get() >= ring.length) {
            return null;
        }
        int count = made.incrementAndGet();
        try {
            if (count <= ring.length) {
                wakeNowAndThen(count);
                return new Chunk(this);
            }
        } catch (OutOfMemoryError ignored) {
            // The caller counts its event as lost.
        }
        made.decrementAndGet();
        return null;
    }

    private void wakeNowAndThen(long count) {
        if (count % Math.min(WAKE_EVERY_WORDS / words, ring.length / 4 + 1) == 1 && count > 1) {
            session.wakeReader();
        }
    }

    /** Accounts for a taken chunk that will not come back. */
    void forget() {
        made.decrementAndGet();
    }

    void giveBack(Chunk chunk) {
        chunk.next = null;
        chunk.events = 0;
        chunk.set(0);
        long index = returned;
        ring[(int) (index % ring.length)] = chunk;
        returned = index + 1;
    }

    /** Frees the pages that were not needed since the last call. */
    void trim() {
        keepFree(WORDS_ALWAYS_KEPT / words + taken.get() - takenAtLastTrim);
        takenAtLastTrim = taken.get();
    }

    /** Frees every page that is not in use. */
    void release() {
        keepFree(0);
    }

    private void keepFree(long chunks) {
        for (long index = taken.get(); returned - index > chunks; index = taken.get()) {
            Chunk chunk = ring[(int) (index % ring.length)];
            if (taken.compareAndSet(index, index + 1) && chunk != null) {
                chunk.page.clear();
                forget();
            }
        }
    }
}
