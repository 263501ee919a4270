package io.pooltrace.capture;

import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of one lane. Its value is how many words are published: the writer stores it with release and the
 * reader loads it with acquire, which makes the words before it visible.
 *
 * <p>Only the chunk being written or read holds its page strongly. A backlog is reachable softly, so the JVM drops our
 * events, which are then counted as lost, before it fails the application with an OutOfMemoryError.
 */
@SuppressWarnings("serial")
final class Chunk extends PublishedCount {
    static final int WORDS = 256;
    static final int OBJECTS = 64;
    static final int BYTES = WORDS * Long.BYTES + OBJECTS * Integer.BYTES + 128;

    static final class Page {
        final long[] words = new long[WORDS];
        final @Nullable Object[] objects = new Object[OBJECTS];
    }

    SoftReference<Page> page;

    /** How many events it holds. Written before {@link #next}. */
    int events;

    /** Set by the writer once it will write no more here. */
    volatile @Nullable Chunk next;

    Chunk(Page page) {
        this.page = new SoftReference<>(page);
    }
}
