package io.pooltrace.capture.buffer;

import io.pooltrace.capture.base.NotInlined;
import org.jspecify.annotations.Nullable;

/** The reading end of one buffer. After {@link #next} it stands on a record. */
public class BufferReader {
    /** A thread that has written nothing for this long gives up its page. */
    static final long IDLE_MICROS = 1_000_000;

    // Both must pass between closing a chunk and dropping its page. Time alone also passes in a paused JVM, and
    // readings alone follow each other within milliseconds while other threads are busy.
    static final int READINGS_OF_GRACE = 5;
    private static final long GRACE_MICROS = 1_000_000;

    private final ThreadBuffer buffer;
    private Chunk chunk;

    /** Held from the first look at a chunk, so the JVM cannot take a page that is half read. */
    private @Nullable Page page;

    private long[] words = Chunk.NO_WORDS;
    private int read;
    private int published;
    private int readingsSinceClosed;
    private long closedMicros;

    /** Whether the supply has this chunk's page back, or never lent it one. */
    private boolean settled = true;

    private boolean gap;
    private long firstWord;
    private long micros;

    public BufferReader(ThreadBuffer buffer) {
        this.buffer = buffer;
        chunk = buffer.takeFirst();
    }

    /** Moves to the next record, unless there is none yet or it is later than {@code untilMicros}. */
    public final boolean next(long untilMicros) {
        if (read >= published && !refill()) {
            return false;
        }
        long word = words[2 * read];
        long time = chunk.microsOf(word);
        if (time > untilMicros) {
            return false;
        }
        firstWord = word;
        micros = time;
        read++;
        return true;
    }

    public final int tag() {
        return ThreadBuffer.tagOf(firstWord);
    }

    public final long micros() {
        return micros;
    }

    public final long value() {
        return ThreadBuffer.valueOf(firstWord);
    }

    protected final long secondWord() {
        return words[2 * read - 1];
    }

    @SuppressWarnings("NullAway") // It stands on a record, so it has a page.
    protected final @Nullable Object object() {
        return page.objects[read - 1];
    }

    /** True once after records were passed over because their page was gone. */
    public final boolean takeGap() {
        boolean was = gap;
        gap = false;
        return was;
    }

    /** About how many records wait. It is 0 only if none does. */
    public final long unreadRecords() {
        if (read >= published && !refill()) {
            return 0;
        }
        Chunk newest = buffer.chunk;
        return Math.max(published - read, newest.firstRecord + newest.get() - chunk.firstRecord - read);
    }

    /** The time of the record that many places ahead, or of one a little before it. The largest long if there is none. */
    public final long microsAhead(long records) {
        if (read >= published && !refill()) {
            return Long.MAX_VALUE;
        }
        if (read + records < published) {
            return chunk.microsOf(words[2 * (int) (read + records)]);
        }
        long wanted = chunk.firstRecord + read + records;
        for (Chunk later = chunk.next; later != null; later = later.next) {
            if (wanted < later.firstRecord + later.get()) {
                return later.baseMicros;
            }
        }
        return Long.MAX_VALUE;
    }

    @NotInlined
    private boolean refill() {
        while (true) {
            Chunk successor = chunk.next;
            int count = (int) chunk.get();
            if (count > read) {
                if (page != null) {
                    published = count;
                    return true;
                }
                // The page was soft and the JVM took it, or it was dropped under a writer that had stalled for seconds.
                if (successor == null) {
                    return false;
                }
                gap = true;
                if (chunk.loss != null) {
                    chunk.loss.run();
                    chunk.loss = null;
                }
            }
            if (successor == null) {
                return false;
            }
            moveTo(successor);
        }
    }

    private void moveTo(Chunk successor) {
        if (settled) {
            buffer.supply.uncharge(chunk);
        } else {
            buffer.supply.giveBack(chunk, page);
        }
        chunk = successor;
        settled = false;
        read = 0;
        published = 0;
        readingsSinceClosed = 0;
        // The writer sets the soft reference before it empties the strong one.
        page = successor.page;
        if (page == null && successor.softPage != null) {
            page = successor.softPage.get();
        }
        words = page == null ? Chunk.NO_WORDS : page.words;
    }

    /** Call after each reading. It takes the page of an idle thread away, in the steps that the package describes. */
    public final void reclaimIfIdle(long nowMicros) {
        if (settled || nowMicros - Math.max(micros, chunk.baseMicros) < IDLE_MICROS || unreadRecords() > 0) {
            readingsSinceClosed = 0;
            return;
        }
        chunk.limit = 0;
        if (readingsSinceClosed++ == 0) {
            closedMicros = nowMicros;
        }
        if (readingsSinceClosed > READINGS_OF_GRACE && nowMicros - closedMicros >= GRACE_MICROS) {
            close();
        }
    }

    /** Lets go of the page at once, for a writer that has ended. */
    public final void close() {
        if (!settled) {
            settled = true;
            chunk.limit = 0;
            buffer.supply.drop(chunk);
            page = null;
            words = Chunk.NO_WORDS;
        }
    }
}
