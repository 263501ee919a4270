package io.pooltrace.capture;

import io.pooltrace.capture.base.NotInlined;
import org.jspecify.annotations.Nullable;

/** The reader's place in one lane. Its public fields describe the timed record that it stands on. */
@SuppressWarnings("NullAway.Init") // A chunk gives a record's context before the record.
public final class LaneCursor {
    /** The cursor of a thread that has written nothing. */
    static final LaneCursor EMPTY = new LaneCursor();

    /** Fewer are cheaper one by one. */
    private static final int SHORTEST_BURST = 4;

    public int kind;
    public long nanos;
    public int payload;
    public long number;
    public @Nullable Object attachment;

    public ThreadProbe thread;
    public String threadName;
    public PoolProbe pool;
    public TaskType type;
    public @Nullable String trace;
    public TaskType policy;
    public int workers;

    /** For the reader's own use; set to null whenever the thread, its name or the pool changes. */
    public @Nullable Object contextMemo;

    private Session session;
    private @Nullable Chunk chunk;
    private Chunk.@Nullable Page page;
    private long[] words;
    private @Nullable Object[] objects;
    private int wordIndex;
    private int objectIndex;
    private int published;
    private boolean onRecord;

    private LaneCursor() {}

    LaneCursor(Session session, Chunk first) {
        this.session = session;
        this.chunk = first;
    }

    /** Whether it stands on a record, having moved to the next published one if the last was consumed. */
    public boolean hasRecord() {
        return onRecord || (chunk != null && advance());
    }

    /** Consumes the current record. False if no other is published yet. */
    public boolean next() {
        onRecord = false;
        attachment = null;
        return advance();
    }

    /**
     * Whether it stands on the first of several plain submissions, none later than {@code untilNanos}, that follow
     * each other with no change of context and were each enqueued at full speed.
     */
    public boolean startsBurst(long untilNanos) {
        long time = nanos;
        for (int at = wordIndex + 1; at < wordIndex + 2 * SHORTEST_BURST - 1; at += 2) {
            if (!burstGoesOn(at, time, untilNanos)) {
                return false;
            }
            time += Word.stepOf(words[at]);
        }
        return (int) words[wordIndex] == Word.ENQUEUED && attachment == null;
    }

    /** Consumes such submissions up to the last one's decision, and gives their number. */
    @NotInlined
    public int takeBurst(long untilNanos, long[] micros, int[] hashes, int[] depths) {
        int at = wordIndex;
        long time = nanos;
        int hash = payload;
        int size = 0;
        while (true) {
            micros[size] = time / 1000;
            hashes[size] = hash;
            depths[size++] = Word.payloadOf(words[at++]);
            if (size == micros.length || !burstGoesOn(at, time, untilNanos)) {
                break;
            }
            time += Word.stepOf(words[at]);
            hash = Word.payloadOf(words[at++]);
        }
        wordIndex = at;
        kind = Word.ENQUEUED;
        nanos = time;
        payload = depths[size - 1];
        return size;
    }

    /** A decision at full speed has a step of 0, so the lower half of its word is its kind. */
    private boolean burstGoesOn(int at, long time, long untilNanos) {
        return at + 1 < published
                && Word.kindOf(words[at]) == Word.SUBMIT
                && (int) words[at + 1] == Word.ENQUEUED
                && time + Word.stepOf(words[at]) <= untilNanos;
    }

    private boolean advance() {
        while (wordIndex < published || refill()) {
            long word = words[wordIndex++];
            int wordKind = Word.kindOf(word);
            if (wordKind < Word.TIME) {
                kind = wordKind;
                nanos += Word.stepOf(word);
                payload = Word.payloadOf(word);
                onRecord = true;
                return true;
            }
            readContext(wordKind, word);
        }
        return false;
    }

    @SuppressWarnings("NullAway") // The writer stored each object beside its word.
    @NotInlined
    private void readContext(int wordKind, long word) {
        switch (wordKind) {
            case Word.TIME -> nanos = word >> Word.KIND_BITS;
            case Word.NUMBER -> number = word >> Word.KIND_BITS;
            case Word.THREAD -> {
                thread = (ThreadProbe) takeObject();
                threadName = (String) takeObject();
                contextMemo = null;
            }
            case Word.POOL -> {
                pool = (PoolProbe) takeObject();
                contextMemo = null;
            }
            case Word.TYPE -> type = (TaskType) takeObject();
            case Word.TRACE -> trace = (String) takeObject();
            case Word.POLICY -> {
                policy = (TaskType) takeObject();
                workers = Word.payloadOf(word);
            }
            default -> attachment = takeObject();
        }
    }

    private @Nullable Object takeObject() {
        Object object = objects[objectIndex];
        objects[objectIndex++] = null;
        return object;
    }

    @SuppressWarnings("NullAway") // Only EMPTY has no chunk, and it never advances.
    @NotInlined
    private boolean refill() {
        while (true) {
            // Read first: once a chunk has a successor, its count is final.
            Chunk successor = chunk.next;
            if (page == null && !openPage()) {
                if (successor == null) {
                    return false;
                }
                session.lost.addAndGet(chunk.events);
                session.lostInAnyPool = true;
            } else {
                published = (int) chunk.get();
                if (wordIndex < published || successor == null) {
                    return wordIndex < published;
                }
            }
            close();
            chunk = successor;
        }
    }

    @SuppressWarnings("NullAway")
    private boolean openPage() {
        page = chunk.page.get();
        if (page == null) {
            return false;
        }
        words = page.words;
        objects = page.objects;
        nanos = 0;
        trace = null;
        return true;
    }

    /** Gives the current chunk back. */
    void close() {
        if (chunk != null) {
            chunk.home.giveBack(chunk);
            chunk = null;
            page = null;
            wordIndex = 0;
            objectIndex = 0;
            published = 0;
        }
    }
}
