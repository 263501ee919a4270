package io.pooltrace.recording.store;

import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.capture.model.Removal;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.TaskKind;
import org.jspecify.annotations.Nullable;

/**
 * Gathers events into blocks, on one thread, and counts those that it must drop. {@link TaskWriter} encodes them. A
 * block holds whole slices, so a reader can put it in time order without looking at any other.
 */
final class DetailEncoder implements EventSink {
    private static final int MAX_BLOCK_BYTES = 32 << 10;
    private static final int MAX_STRETCH_BYTES = 256 << 10;
    private static final int MAX_WEIGHT = 2 << 20;
    private static final int USUAL_EVENT_BYTES = 4;

    /** Brief forms check no limit, so they write no more than this in a row. */
    private static final int BRIEF_BITS = 1 << 16;

    // A slice is cut short at any of these, each of which leaves room for the largest event.
    private static final int CUT_BYTES = BlockLayout.MAX_PAYLOAD_BYTES - (1 << 20);
    private static final int CUT_WEIGHT = 10 << 20;
    private static final int CUT_EVENTS = TaskLayout.MAX_EVENTS_IN_BLOCK - BRIEF_BITS;

    // The state moves NO_BLOCK -> IN_EVENT <-> READY -> IN_EVENT -> NO_BLOCK. To find IN_EVENT on entry means that
    // an error, such as the application's heap running out, left half an event in the block. Brief forms are allowed
    // only in READY.
    private static final int READY = 0;
    private static final int NO_BLOCK = 1;
    private static final int IN_EVENT = 2;
    private int state = NO_BLOCK;

    private final DetailBlock.Output output;
    private final int blockBytes;
    private final int stretchBytes;
    private TaskWriter tasks = new TaskWriter();
    private boolean restart = true;
    private long bytesSinceRestart;
    private int eventsInBlock;
    private long earliestInBlock;

    /** The latest time of any event, apart from those in brief form since the last call of {@link #time}. */
    private long latest;

    private boolean inSlice;
    private long sliceStart;

    /** Whether the block already says that the slice has begun. A slice without events leaves no trace. */
    private boolean sliceMarked;

    /** After a slice was cut short, the time that its sealed part reaches. Earlier events would be out of order. */
    private long cutAt = Long.MIN_VALUE;

    /** Events dropped here that nobody has been told of. */
    private long lost;

    /** What the block's own events-lost events add up to, and the same for dropped blocks: those are written again. */
    private long lossesInBlock;

    private long lossesToRepeat;

    DetailEncoder(DetailBlock.Output output, long segmentBytes) {
        this.output = output;
        stretchBytes = stretchBytes(segmentBytes);
        blockBytes = Math.min(MAX_BLOCK_BYTES, stretchBytes / 8);
    }

    /** About how far apart restart points are. */
    static int stretchBytes(long segmentBytes) {
        return (int) Math.min(MAX_STRETCH_BYTES, segmentBytes);
    }

    int sliceEvents() {
        return blockBytes / USUAL_EVENT_BYTES;
    }

    /** A slice that an error left open goes on, since the events that it did not get to may come now. */
    void beginSlice() {
        if (!inSlice) {
            tasks.forbidBrief();
            inSlice = true;
            sliceMarked = false;
            sliceStart = time();
        }
    }

    void endSlice() {
        tasks.forbidBrief();
        inSlice = false;
        cutAt = Long.MIN_VALUE;
        if (state == READY && isBlockFull()) {
            seal();
        }
    }

    @Override
    public void enqueued(
            long time, Source source, long task, long parent, TaskKind kind, @Nullable String trace, int depth) {
        if (tasks.tryEnqueued(time, source, task, parent, kind, trace, depth)) {
            eventsInBlock++;
        } else {
            enqueuedInFull(time, source, task, parent, kind, trace, depth);
        }
    }

    @NotInlined
    private void enqueuedInFull(
            long time, Source source, long task, long parent, TaskKind kind, @Nullable String trace, int depth) {
        if (begin(time)) {
            tasks.enqueued(time, source, task, parent, kind, trace, depth);
            end(1);
        }
    }

    @Override
    public void started(long time, Source source, long task, TaskKind kind, @Nullable String trace, long waitMicros) {
        if (tasks.tryStarted(time, source, task, kind, trace, waitMicros)) {
            eventsInBlock++;
        } else {
            startedInFull(time, source, task, kind, trace, waitMicros);
        }
    }

    @NotInlined
    private void startedInFull(
            long time, Source source, long task, TaskKind kind, @Nullable String trace, long waitMicros) {
        if (begin(time)) {
            tasks.started(time, source, task, kind, trace, waitMicros);
            end(1);
        }
    }

    @Override
    public void completed(long time, Source source, long task, TaskKind kind, @Nullable String trace, long runMicros) {
        if (tasks.tryCompleted(time, source, task, kind, trace, runMicros)) {
            eventsInBlock++;
        } else {
            completedInFull(time, source, task, kind, trace, runMicros);
        }
    }

    @NotInlined
    private void completedInFull(
            long time, Source source, long task, TaskKind kind, @Nullable String trace, long runMicros) {
        if (begin(time)) {
            tasks.completed(time, source, task, kind, trace, runMicros);
            end(1);
        }
    }

    @Override
    @NotInlined
    public void rejected(
            long time,
            Source source,
            long task,
            long parent,
            TaskKind kind,
            @Nullable String trace,
            Rejection rejection) {
        if (begin(time)) {
            tasks.rejected(time, source, task, parent, kind, trace, rejection);
            end(1);
        }
    }

    @Override
    @NotInlined
    public void removed(long time, Source source, long task, TaskKind kind, @Nullable String trace, Removal removal) {
        if (begin(time)) {
            tasks.removed(time, source, task, kind, trace, removal);
            end(1);
        }
    }

    @Override
    @NotInlined
    public void event(Event event) {
        if (event instanceof Event.EventsLost loss) {
            begin(Math.max(loss.time(), cutAt));
            writeLoss(Math.max(loss.time(), cutAt), loss.count());
            end(0);
        } else if (begin(event.time())) {
            EventCodec.write(tasks.fields, event);
            end(1);
        }
    }

    /** Ends any slice, and hands over the block so far, if there is one. */
    void flush() {
        endSlice();
        if (state == IN_EVENT) {
            dropBlock();
        }
        if (state == NO_BLOCK && lossesToRepeat > 0) {
            begin(time());
            state = READY;
        }
        if (state == READY) {
            seal();
        }
    }

    long takeLost() {
        long taken = lost;
        lost = 0;
        return taken;
    }

    /** Like {@link #flush}, but first records any loss that nobody took. */
    void finish() {
        flush();
        lossesToRepeat += takeLost();
        flush();
    }

    /** The time of the latest event, or 0. */
    long time() {
        latest = Math.max(latest, tasks.fields.time);
        return latest;
    }

    /** Returns false if the event is to be left out, and counts it. */
    @NotInlined
    private boolean begin(long time) {
        if (time < cutAt) {
            lost++;
            return false;
        }
        tasks.forbidBrief();
        latest = Math.max(time(), time);
        if (state != READY) {
            openBlock(time);
        }
        state = IN_EVENT;
        earliestInBlock = Math.min(earliestInBlock, time);
        if (!inSlice) {
            tasks.beginInOrder();
        } else if (!sliceMarked) {
            markSlice(time);
        }
        return true;
    }

    @NotInlined
    private void end(int events) {
        state = READY;
        eventsInBlock += events;
        int bytes = tasks.fields.block.size();
        if (!inSlice && isBlockFull()) {
            seal();
        } else if (bytes >= CUT_BYTES || tasks.fields.weight() >= CUT_WEIGHT || eventsInBlock >= CUT_EVENTS) {
            cutAt = time();
            sliceStart = cutAt;
            seal();
        } else {
            tasks.allowBrief(inSlice ? BRIEF_BITS : Math.min(BRIEF_BITS, (blockBytes - bytes) * Byte.SIZE));
        }
    }

    private boolean isBlockFull() {
        return tasks.fields.block.size() >= blockBytes || tasks.fields.weight() >= MAX_WEIGHT;
    }

    @NotInlined
    private void markSlice(long time) {
        tasks.beginSlice(sliceStart == 0 ? time : Math.min(sliceStart, time));
        sliceMarked = true;
    }

    @NotInlined
    private void openBlock(long time) {
        if (state == IN_EVENT) {
            dropBlock();
        }
        state = IN_EVENT;
        earliestInBlock = time;
        if (restart) {
            if (bytesSinceRestart > 0) {
                tasks = new TaskWriter();
                bytesSinceRestart = 0;
            }
            tasks.fields.restartAt(time);
        }
        if (lossesToRepeat > 0) {
            if (inSlice) {
                markSlice(time);
            }
            writeLoss(time, lossesToRepeat);
            lossesToRepeat = 0;
        }
    }

    private void writeLoss(long time, long count) {
        EventCodec.write(tasks.fields, new Event.EventsLost(time, count));
        lossesInBlock += count;
    }

    @NotInlined
    private void seal() {
        tasks.forbidBrief();
        state = IN_EVENT;
        byte[] bytes = tasks.seal(restart ? BlockLayout.RESTART : BlockLayout.DATA);
        if (!output.offer(new DetailBlock(bytes, earliestInBlock, time()))) {
            dropBlock();
            return;
        }
        bytesSinceRestart += bytes.length;
        restart = bytesSinceRestart >= stretchBytes || tasks.fields.weight() >= MAX_WEIGHT;
        closeBlock();
    }

    /** Later blocks must not depend on one that is gone. */
    private void dropBlock() {
        lost += eventsInBlock;
        lossesToRepeat += lossesInBlock;
        bytesSinceRestart = stretchBytes;
        restart = true;
        closeBlock();
    }

    private void closeBlock() {
        eventsInBlock = 0;
        lossesInBlock = 0;
        sliceMarked = false;
        state = NO_BLOCK;
    }
}
