package io.pooltrace.capture;

import io.pooltrace.capture.base.PublishedCount;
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
    private static final int WORDS_AN_OBJECT = 4;

    static final class Page {
        final long[] words;
        final @Nullable Object[] objects;

        Page(int wordCount) {
            words = new long[wordCount];
            objects = new Object[wordCount / WORDS_AN_OBJECT];
        }
    }

    final ChunkPool home;
    SoftReference<Page> page;

    /** How many events it holds. Written before {@link #next}. */
    int events;

    /** Set by the writer once it will write no more here. */
    volatile @Nullable Chunk next;

    Chunk(ChunkPool home) {
        this.home = home;
        this.page = new SoftReference<>(new Page(home.words));
    }

    static int bytes(int words) {
        return words * Long.BYTES + words / WORDS_AN_OBJECT * Integer.BYTES + 128;
    }
}
