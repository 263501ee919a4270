package io.pooltrace.recording.store;

import io.pooltrace.recording.Summary;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Appends summaries to their file and has it compacted, on the disk thread. Compaction goes in small steps between
 * appends, so nothing waits for it unless summaries arrive faster than it works.
 */
final class SummaryFile implements Closeable {
    /** What a full file may take of a reader's heap. */
    private static final long FULL_HEAP_BYTES = 48 << 20;

    /** Enough for a window to move through every tier. */
    private static final int MAX_REPEATS = 4;

    private static final long RETRY_NANOS = 5_000_000_000L;

    private final AppendFile file;
    private final Header header;
    private final DiskQueue diskQueue;

    /** The load at which the file is compacted. It may grow by a fifth meanwhile, and so may its copy. */
    private final long fullLoad;

    /** Above {@link #fullLoad} only while what cannot be dropped leaves too little room. */
    private long compactAt;

    private final ArrayDeque<Summary> batch = new ArrayDeque<>();

    /** Null when the next block is to be a restart point. */
    private @Nullable SummaryEncoder encoder;

    private byte @Nullable [] unwritten;
    private long heapBytes;

    private @Nullable Tiers tiers;
    private int repeats;
    private @Nullable Compaction compaction;
    private long compactionFailedAt = System.nanoTime() - RETRY_NANOS;

    SummaryFile(RunFolder folder, Header header, DiskQueue diskQueue) throws IOException {
        this.header = header;
        this.diskQueue = diskQueue;
        fullLoad = Shares.summaryBytes(header.maxBytes()) * 2 / 5;
        compactAt = fullLoad;
        file = AppendFile.create(folder, RunFolder.SUMMARIES, header.encode());
    }

    /** Room on disk or, scaled to match, in a reader's heap: whichever runs out first. */
    static long load(long fileBytes, long heapBytes, long fullLoad) {
        return Math.max(fileBytes, heapBytes * fullLoad / FULL_HEAP_BYTES);
    }

    private long load() {
        return load(file.length(), heapBytes, fullLoad);
    }

    /** How far summaries may exceed their share, which detail must leave free. */
    long borrowedBytes() {
        return Math.max(0, compactAt - fullLoad) * 5 / 2;
    }

    /** Does some of the waiting work, and returns whether to call again at once. */
    boolean work(boolean closing) throws IOException {
        boolean canCompact = System.nanoTime() - compactionFailedAt >= RETRY_NANOS;
        if (batch.isEmpty()) {
            diskQueue.moveSummariesTo(batch);
        }
        writeBlock();
        while (!batch.isEmpty() && (load() < compactAt + compactAt / 5 || (closing && !canCompact))) {
            encodeBlock();
            writeBlock();
        }
        if (closing && batch.isEmpty()) {
            return diskQueue.hasSummaries();
        }
        if (canCompact && (compaction != null || repeats > 0 || load() >= compactAt)) {
            compactSome();
            return true;
        }
        return batch.isEmpty() && diskQueue.hasSummaries();
    }

    /** If this fails, as when the application's heap is full, the summaries stay in the batch. */
    private void encodeBlock() {
        SummaryEncoder current = encoder == null ? new SummaryEncoder() : encoder;
        // One that fails holds half a summary. It is dropped beforehand, since afterwards there may be no memory.
        encoder = null;
        int count = 0;
        long heap = 0;
        try {
            for (Iterator<Summary> waiting = batch.iterator(); waiting.hasNext() && !current.isFull(); count++) {
                Summary summary = waiting.next();
                current.add(summary);
                heap += SummaryCodec.keyOf(summary) == null ? SummaryCodec.heapBytes(summary) : 0;
            }
            unwritten = current.seal();
        } catch (RuntimeException unfit) {
            // Trying these again would hold up all later ones for ever.
            removeFromBatch(count + 1);
            throw unfit;
        }
        encoder = current;
        heapBytes += heap;
        removeFromBatch(count);
    }

    private void removeFromBatch(int count) {
        for (int i = 0; i < count; i++) {
            batch.poll();
        }
    }

    private void writeBlock() throws IOException {
        if (unwritten != null) {
            file.append(unwritten);
            unwritten = null;
        }
    }

    private void compactSome() throws IOException {
        boolean failed = true;
        try {
            if (tiers == null) {
                tiers = new Tiers();
            }
            if (compaction == null) {
                compaction = new Compaction(file, header, tiers, diskQueue.keptSpans(), fullLoad);
            }
            if (compaction.step()) {
                adopt(compaction);
            }
            failed = false;
        } finally {
            if (failed) {
                compactionFailedAt = System.nanoTime();
                abandonCompaction();
            }
        }
    }

    private void adopt(Compaction done) throws IOException {
        encoder = null;
        file.replaceWith(done.draft());
        heapBytes = done.heapBytes();
        compaction = null;
        long after = load();
        if (after > fullLoad * 3 / 4 && done.coarsened() && repeats < MAX_REPEATS) {
            // Go again at once: the windows that just moved down a tier are only now measured there.
            repeats++;
        } else {
            repeats = 0;
            compactAt = Math.max(fullLoad, after * 4 / 3);
        }
    }

    private void abandonCompaction() throws IOException {
        Compaction abandoned = compaction;
        compaction = null;
        if (abandoned != null) {
            abandoned.draft().discard();
        }
    }

    boolean isDeleted() {
        return file.isDeleted();
    }

    void restore() throws IOException {
        abandonCompaction();
        if (file.isDeleted()) {
            file.restore();
        }
    }

    void finish(Trailer trailer) throws IOException {
        abandonCompaction();
        file.append(trailer.encode());
    }

    @Override
    public void close() throws IOException {
        try (file) {
            abandonCompaction();
        }
    }
}
