package io.pooltrace.capture.buffer;

import io.pooltrace.capture.base.ByteBudget;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The pages of all threads, within one cap. Any thread takes; only the reader gives back. */
public final class PageSupply {
    // In records. Every thread that has written lately holds a page, so most are small. Busy ones would turn too often.
    static final int SMALL = 32;
    static final int LARGE = 512;

    /** With more than this part of the cap in use, the reader is behind and full pages are held softly. */
    private static final int STRONG_PARTS = 8;

    private static final long WAKING_BYTES = 1 << 20;

    final ReaderSignal signal;

    /** Pages in use and free ones, and what the objects of full chunks keep alive. */
    private final ByteBudget budget;

    // Stacks of spent chunks. No chunk is pushed twice, so a pop cannot mistake a later top for an earlier one.
    private final AtomicReference<@Nullable Chunk> freeSmall = new AtomicReference<>();
    private final AtomicReference<@Nullable Chunk> freeLarge = new AtomicReference<>();

    /** The bytes of the pages that threads and the reader hold. */
    private final AtomicLong lent = new AtomicLong();

    /** The reader is woken when that passes this. Both sides write it, and a lost update only wakes it once more. */
    private volatile long wakeAtBytes;

    /** The most that was lent since the last trim, as far as the reader saw. */
    private long peakLent;

    public PageSupply(long capBytes, ReaderSignal signal) {
        this.budget = new ByteBudget(capBytes);
        this.signal = signal;
        endReading();
    }

    /** Null if the cap is reached or the heap is full. */
    @Nullable
    Page take(boolean large) {
        // Large pages are half empty in the hands of very many threads, so the last of the room goes out in small ones.
        int size = large && lent.get() < budget.cap / 2 ? LARGE : SMALL;
        Page page = pop(size);
        page = page != null ? page : make(size);
        page = page != null ? page : pop(size == LARGE ? SMALL : LARGE);
        if (page == null || lent.addAndGet(Page.bytes(page.objects.length)) > wakeAtBytes) {
            wakeReader();
        }
        return page;
    }

    private void wakeReader() {
        if (wakeAtBytes != Long.MAX_VALUE) {
            wakeAtBytes = Long.MAX_VALUE;
            signal.wake();
        }
    }

    private @Nullable Page pop(int size) {
        AtomicReference<@Nullable Chunk> free = size == LARGE ? freeLarge : freeSmall;
        for (Chunk top = free.get(); top != null; top = free.get()) {
            if (free.compareAndSet(top, top.nextFree)) {
                Page page = top.page;
                // Its thread may still refer to it.
                top.page = null;
                top.nextFree = null;
                return page;
            }
        }
        return null;
    }

    private @Nullable Page make(int size) {
        if (!budget.tryTake(Page.bytes(size))) {
            return null;
        }
        try {
            return new Page(size);
        } catch (OutOfMemoryError full) {
            budget.giveBack(Page.bytes(size));
            return null;
        }
    }

    /** For a chunk that its writer leaves. Returns whether it should be held softly. */
    boolean charge(Chunk full) {
        if (full.heldBytes > 0) {
            budget.take(full.heldBytes);
        }
        return lent.get() > budget.cap / STRONG_PARTS;
    }

    void uncharge(Chunk full) {
        budget.giveBack(full.heldBytes);
    }

    /** Call before each reading. */
    public void beginReading() {
        peakLent = Math.max(peakLent, lent.get());
    }

    /** Call after each reading, so that the next so many bytes wake the reader again. */
    public void endReading() {
        wakeAtBytes = lent.get() + Math.min(WAKING_BYTES, budget.cap / STRONG_PARTS / 2);
    }

    /** For a chunk that has been read, and that its writer has left. {@code page} is null if that is gone. */
    void giveBack(Chunk chunk, @Nullable Page page) {
        uncharge(chunk);
        // Free pages are held strongly, so those of a large backlog are left to the collector.
        if (page == null || budget.used() - lent.get() > budget.cap / STRONG_PARTS) {
            drop(chunk);
            return;
        }
        lent.addAndGet(-Page.bytes(chunk.size));
        Arrays.fill(page.objects, null);
        chunk.words = Chunk.NO_WORDS;
        chunk.page = page;
        chunk.next = null;
        AtomicReference<@Nullable Chunk> free = chunk.size == LARGE ? freeLarge : freeSmall;
        do {
            chunk.nextFree = free.get();
        } while (!free.compareAndSet(chunk.nextFree, chunk));
    }

    /** For a page that must not be used again. */
    void drop(Chunk chunk) {
        drop(chunk.size);
        chunk.words = Chunk.NO_WORDS;
        chunk.page = null;
    }

    void drop(int size) {
        lent.addAndGet(-Page.bytes(size));
        budget.giveBack(Page.bytes(size));
    }

    /** Frees the pages that were not needed since the last call. */
    public void trim() {
        long needed = peakLent;
        peakLent = 0;
        for (int size : new int[] {LARGE, SMALL}) {
            while (budget.used() > needed && pop(size) != null) {
                budget.giveBack(Page.bytes(size));
            }
        }
    }

    /** Whether any thread holds a page. If none does, the next record signals the reader. */
    public boolean isInUse() {
        return lent.get() > 0;
    }

    long usedBytes() {
        return budget.used();
    }
}
