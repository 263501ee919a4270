package io.pooltrace.capture;

import io.pooltrace.capture.base.NotInlined;
import java.lang.ref.SoftReference;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A chain of chunks with one writer at a time and one reader. Writing is {@link #begin}, any context, one or two timed
 * records and {@link #publish}. An error in between leaves only whole context words behind, which do no harm.
 *
 * <p>Its integer value is 1 while a virtual thread has borrowed it.
 */
@SuppressWarnings("serial")
final class Lane extends AtomicInteger {
    /** The most that one write needs, plus a decision, so that a decision lies beside its submission. */
    private static final int WORDS_A_WRITE = 16;

    private static final int OBJECTS_A_WRITE = 8;
    private static final int WORDS_A_CACHE_LINE = 8;

    /** A lane that fills a chunk in less than this is busy. */
    private static final long BUSY_NANOS = 10_000_000;

    private static final long[] NO_WORDS = {};
    private static final Object[] NO_OBJECTS = {};

    private final Session session;

    /** Made by the first writer; from then on used by the reader alone. */
    private volatile @Nullable LaneCursor cursor;

    private @Nullable Chunk chunk;

    @SuppressWarnings("UnusedVariable") // Keeps the page from being cleared while it is written.
    private Chunk.@Nullable Page page;

    private long[] words = NO_WORDS;
    private @Nullable Object[] objects = NO_OBJECTS;
    private int wordCount;
    private int objectCount;
    private int events;
    private long turnedNanos;

    // The context that the reader knows.
    private long time;
    private @Nullable ThreadProbe thread;
    private @Nullable String threadName;
    private @Nullable PoolProbe pool;
    private @Nullable TaskType type;
    private @Nullable String trace;
    private @Nullable TaskType policy;
    private int workers;

    Lane(Session session) {
        this.session = session;
    }

    @Nullable
    LaneCursor cursor() {
        return cursor;
    }

    /** Makes room for a write about {@code subject}. False if there is none. */
    @SuppressWarnings("ReferenceEquality") // A renamed thread has a new string.
    boolean begin(ThreadProbe writer, PoolProbe subject, boolean decision) {
        int wordsNeeded = decision ? WORDS_A_WRITE / 2 : WORDS_A_WRITE;
        int objectsNeeded = decision ? OBJECTS_A_WRITE / 2 : OBJECTS_A_WRITE + 2;
        if ((wordCount + wordsNeeded > words.length || objectCount + objectsNeeded > objects.length) && !turnPage()) {
            return false;
        }
        // A decision goes by the name that its submission had.
        String name = decision && writer == thread
                ? threadName
                : Thread.currentThread().getName();
        if (writer != thread || name != threadName) {
            objects[objectCount + 1] = name;
            objects[objectCount] = writer;
            objectCount += 2;
            words[wordCount++] = Word.THREAD;
            thread = writer;
            threadName = name;
        }
        if (subject != pool) {
            context(Word.POOL, subject);
            pool = subject;
        }
        return true;
    }

    void type(TaskType value) {
        if (value != type) {
            context(Word.TYPE, value);
            type = value;
        }
    }

    @SuppressWarnings("ReferenceEquality") // Equal but distinct strings are merely written again.
    void trace(@Nullable String value) {
        if (value != trace) {
            context(Word.TRACE, value);
            trace = value;
        }
    }

    void policy(TaskType value, int poolWorkers) {
        if (value != policy || poolWorkers != workers) {
            context((long) poolWorkers << Integer.SIZE | Word.POLICY, value);
            policy = value;
            workers = poolWorkers;
        }
    }

    void attach(Object attachment) {
        context(Word.ATTACHMENT, attachment);
    }

    void number(long value) {
        words[wordCount++] = value << Word.KIND_BITS | Word.NUMBER;
    }

    private void context(long word, @Nullable Object object) {
        objects[objectCount++] = object;
        words[wordCount++] = word;
    }

    void record(int kind, long nanos, int payload) {
        long step = nanos - time;
        if (step < 0 || step > Word.LONGEST_STEP) {
            words[wordCount++] = nanos << Word.KIND_BITS | Word.TIME;
            step = 0;
        }
        time = nanos;
        words[wordCount++] = (long) payload << Integer.SIZE | step << Word.KIND_BITS | kind;
    }

    /** Lets the reader see what was written, which makes {@code eventCount} events. */
    @SuppressWarnings("NullAway") // begin has provided the chunk.
    void publish(int eventCount) {
        events += eventCount;
        // First, since a volatile read after the store would wait for it. The reader stays behind the present anyway.
        session.published();
        chunk.publish(wordCount);
    }

    @NotInlined
    private boolean turnPage() {
        Chunk fresh = session.takeChunk(chunk != null && time - turnedNanos < BUSY_NANOS);
        if (fresh == null) {
            return false;
        }
        Chunk full = chunk;
        Chunk.Page freshPage = fresh.page.get();
        try {
            if (freshPage == null) {
                freshPage = new Chunk.Page(fresh.home.words);
                fresh.page = new SoftReference<>(freshPage);
            }
            if (full == null) {
                cursor = new LaneCursor(session, fresh);
            }
        } catch (OutOfMemoryError noRoom) {
            fresh.home.forget();
            return false;
        }
        if (full != null) {
            full.events = events;
            full.next = fresh;
        }
        chunk = fresh;
        page = freshPage;
        words = freshPage.words;
        objects = freshPage.objects;
        // Takes all the cache lines at once. Met one by one, each would stall the queue's next atomic update.
        for (int i = 0; i < words.length; i += WORDS_A_CACHE_LINE) {
            words[i] = 0;
        }
        wordCount = 0;
        objectCount = 0;
        events = 0;
        turnedNanos = time;
        time = 0;
        thread = null;
        pool = null;
        type = null;
        trace = null;
        policy = null;
        return true;
    }
}
