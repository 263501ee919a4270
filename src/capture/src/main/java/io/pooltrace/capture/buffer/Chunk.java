package io.pooltrace.capture.buffer;

import io.pooltrace.capture.base.PublishedCount;
import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of one thread's buffer. Its value is how many records are published. A chunk is used once, though its page
 * is used again.
 *
 * <pre>
 *               63              27 26                    5 4     0
 *              +------------------+-----------------------+-------+
 * first word:  |      value       | micros after the base |  tag  |
 *              +------------------+-----------------------+-------+
 * second word: |          for the writer to use as it likes       |
 *              +--------------------------------------------------+
 * </pre>
 */
@SuppressWarnings("serial")
final class Chunk extends PublishedCount {
    static final int TAG_BITS = 5;
    static final int TIME_BITS = 22;
    static final int VALUE_SHIFT = TAG_BITS + TIME_BITS;
    static final long LONGEST_MICROS = (1 << TIME_BITS) - 1;
    static final long[] NO_WORDS = {};

    final long baseMicros;

    /** How many records its thread had written before it. */
    final long firstRecord;

    /** In records, as is the limit. */
    final int size;

    /** The writer begins no write that could pass this. The reader closes an idle chunk by making it 0. */
    int limit;

    // Emptied by the writer as it softens a full chunk, or by the reader as it takes the page away.
    long[] words;
    volatile @Nullable Page page;

    // These three are the writer's, and are final once there is a next chunk.
    /** What its objects keep alive. */
    int heldBytes;

    @Nullable
    SoftReference<Page> softPage;

    /** Counts its events as lost, should the JVM take a soft page. */
    @Nullable
    Runnable loss;

    volatile @Nullable Chunk next;

    /** The link of the supply's free list, where a spent chunk stands for its page. */
    @Nullable
    Chunk nextFree;

    /** With no page, it is the start of a chain. */
    Chunk(@Nullable Page page, long baseMicros, long firstRecord) {
        this.page = page;
        this.baseMicros = baseMicros;
        this.firstRecord = firstRecord;
        words = page == null ? NO_WORDS : page.words;
        size = words.length / 2;
        limit = size;
    }

    long microsOf(long firstWord) {
        return baseMicros + (firstWord >>> TAG_BITS & LONGEST_MICROS);
    }
}
