package io.pooltrace.capture;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Everything that passes from application threads to one recorder, between its start and its end. */
public final class Session {
    private static final int SHARED_LANES = 64;
    private static final int SMALL_CHUNK_WORDS = 256;
    private static final int LARGE_CHUNK_WORDS = 2048;
    private static final int SAMPLE_BURST = 500;
    private static final int LONGEST_MESSAGE = 200;
    private static final long MEGABYTE = 1 << 20;

    private static final AtomicReferenceFieldUpdater<Session, Note> NEWEST_NOTE =
            AtomicReferenceFieldUpdater.newUpdater(Session.class, Note.class, "newestNote");

    /** The wall clock when {@link #now} was 0. */
    public final long originMillis = System.currentTimeMillis();

    private final long originNanos = System.nanoTime();
    private final boolean keepMessages;

    public final FailedFutures failedFutures = new FailedFutures(this);

    final AtomicReference<@Nullable DroppedTask> newestDropped = new AtomicReference<>();
    final AtomicLong lost = new AtomicLong();

    /** Platform threads by id. Also the way back for a thread whose thread locals the JDK has erased. */
    final ConcurrentHashMap<Long, ThreadProbe> threads = new ConcurrentHashMap<>();

    /** Virtual threads are too many to own a lane each, so they borrow one of these for each record. */
    final Lane[] sharedLanes = new Lane[SHARED_LANES];

    // Each lane holds a chunk even while idle, so most are small. Large ones spare busy lanes most of the turning.
    private final ChunkPool smallChunks;
    private final ChunkPool largeChunks;

    /** Rare events have room of their own, so that common ones cannot crowd them out. */
    private final AtomicInteger noteRoom;

    private final AtomicInteger sampleBudget = new AtomicInteger(SAMPLE_BURST);

    /** Pushed by any thread, taken whole by the reader. */
    private volatile @Nullable Note newestNote;

    /** The reader's alone: notes that it has taken, and that a full heap may have kept it from listing. */
    private @Nullable Note taken;

    /** Set and cleared by the reader alone: events were lost that no pool counted, as when the JVM took pages back. */
    public boolean lostInAnyPool;

    private volatile @Nullable Thread reader;
    private volatile boolean hasPool;

    /** Set by the reader when all is quiet, so that an idle JVM has no polling; cleared by the next writer. */
    private volatile boolean wakeWanted = true;

    /** Buffers may take an eighth of the heap, within 1 and 32 MB. */
    public Session(boolean keepMessages) {
        this(
                keepMessages,
                Math.max(MEGABYTE, Math.min(32 * MEGABYTE, Runtime.getRuntime().maxMemory() / 8)));
    }

    public Session(boolean keepMessages, long bufferBytes) {
        this.keepMessages = keepMessages;
        this.smallChunks = new ChunkPool(this, bufferBytes - bufferBytes / 4, SMALL_CHUNK_WORDS);
        this.largeChunks = new ChunkPool(this, bufferBytes / 4, LARGE_CHUNK_WORDS);
        this.noteRoom = new AtomicInteger((int) Math.max(4096, bufferBytes / 512));
        for (int i = 0; i < SHARED_LANES; i++) {
            sharedLanes[i] = new Lane(this);
        }
    }

    /** Nanoseconds since the session began. */
    public long now() {
        return System.nanoTime() - originNanos;
    }

    /** Puts a line of the agent's own in the log and the recording. */
    public void say(boolean warning, String text) {
        post(new Note.Said(now(), warning, text));
    }

    /** Names the thread that is unparked at the first event after a quiet spell, and when buffers fill. */
    public void readBy(Thread thread) {
        reader = thread;
    }

    /**
     * Asks to be unparked by the next event. A writer reads the request just before it publishes, so the
     * reader must look once more, a moment later, before it relies on it.
     */
    public void requestWake() {
        wakeWanted = true;
    }

    /** Whether nothing has been written since the session began or {@link #requestWake} was called. */
    public boolean isQuiet() {
        return wakeWanted;
    }

    /** Whether any pool has been announced. */
    public boolean hasPool() {
        return hasPool;
    }

    /** All events for which there was no room. */
    public long lost() {
        return lost.get();
    }

    /** Allows that many more stack samples of submitters. */
    public void allowSamples(int more) {
        sampleBudget.set(Math.min(SAMPLE_BURST, Math.max(0, sampleBudget.get()) + more));
    }

    /** Gives buffers that a past burst needed back to the heap. */
    public void trimBuffers() {
        smallChunks.trim();
        largeChunks.trim();
    }

    /** For a session that is over, but that idle threads still refer to: lets go of the reader and its buffers. */
    public void release() {
        for (ThreadProbe thread : threads.values()) {
            thread.memo = null;
            thread.closeShare();
            thread.ownCursor().contextMemo = null;
        }
        threads.clear();
        for (Lane lane : sharedLanes) {
            LaneCursor cursor = lane.cursor();
            if (cursor != null) {
                cursor.contextMemo = null;
            }
        }
        smallChunks.release();
        largeChunks.release();
        reader = null;
    }

    /** Moves the waiting notes to {@code into}, newest first. */
    public void takeNotes(List<Note> into) {
        moveTakenNotes(into);
        taken = NEWEST_NOTE.getAndSet(this, null);
        moveTakenNotes(into);
    }

    private void moveTakenNotes(List<Note> into) {
        for (Note note = taken; note != null; note = taken) {
            into.add(note);
            taken = note.older;
            note.older = null;
            noteRoom.incrementAndGet();
        }
    }

    /** Adds a cursor for each lane with unread records, and forgets the drained lanes of dead threads. */
    public void openCursors(List<LaneCursor> into) {
        for (Map.Entry<Long, ThreadProbe> entry : threads.entrySet()) {
            ThreadProbe thread = entry.getValue();
            // Read before the lane: whatever a thread wrote is visible once its death is.
            boolean alive = thread.isAlive();
            LaneCursor cursor = thread.ownCursor();
            if (cursor.hasRecord()) {
                into.add(cursor);
            } else if (!alive && threads.remove(entry.getKey(), thread)) {
                cursor.close();
                thread.closeShare();
            }
        }
        for (Lane lane : sharedLanes) {
            LaneCursor cursor = lane.cursor();
            if (cursor != null && cursor.hasRecord()) {
                into.add(cursor);
            }
        }
    }

    /** A free chunk, of the other size if need be. Null if there is none. */
    @Nullable
    Chunk takeChunk(boolean large) {
        Chunk chunk = (large ? largeChunks : smallChunks).take();
        return chunk != null ? chunk : (large ? smallChunks : largeChunks).take();
    }

    boolean post(Note note) {
        int room = noteRoom.decrementAndGet();
        // Without its announcement a pool would have no totals, so that one is never dropped.
        if (note instanceof Note.PoolChange change && change.announces()) {
            hasPool = true;
        } else if (room < 0) {
            noteRoom.incrementAndGet();
            lost.incrementAndGet();
            return false;
        }
        do {
            note.older = newestNote;
        } while (!NEWEST_NOTE.compareAndSet(this, note.older, note));
        if (room % 1024 == 1) {
            wakeReader();
        }
        published();
        return true;
    }

    void published() {
        if (wakeWanted) {
            wakeWanted = false;
            wakeReader();
        }
    }

    public void wakeReader() {
        LockSupport.unpark(reader);
    }

    boolean takeSample() {
        return sampleBudget.get() > 0 && sampleBudget.getAndDecrement() > 0;
    }

    /** The start of the exception's message, unless messages are off. */
    public @Nullable String messageOf(Throwable thrown) {
        String message;
        try {
            message = keepMessages ? thrown.getMessage() : null;
        } catch (RuntimeException applicationsOwn) {
            return null;
        }
        if (message == null || message.length() <= LONGEST_MESSAGE) {
            return message;
        }
        boolean splitsPair = Character.isHighSurrogate(message.charAt(LONGEST_MESSAGE - 1));
        return message.substring(0, splitsPair ? LONGEST_MESSAGE - 1 : LONGEST_MESSAGE) + "...";
    }
}
