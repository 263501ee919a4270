package io.pooltrace.recording.store;

import io.pooltrace.capture.NotInlined;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.EventType;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import io.pooltrace.recording.store.Forecast.Labels;
import io.pooltrace.recording.store.Forecast.Slot;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns events into blocks, on one thread. {@link Forecast} draws the layout and {@link DetailDecoder} reads it. */
final class DetailEncoder implements EventSink {
    private static final int MAX_BLOCK_BYTES = 32 << 10;
    private static final int MAX_STRETCH_BYTES = 256 << 10;
    private static final int MAX_WEIGHT = 2 << 20;

    // The state moves NO_BLOCK -> IN_EVENT <-> READY -> IN_EVENT -> NO_BLOCK. To find IN_EVENT on entry means that
    // an error, such as the application's heap running out, left half an event in the block.
    private static final int READY = 0;
    private static final int NO_BLOCK = 1;
    private static final int IN_EVENT = 2;
    private int state = NO_BLOCK;

    private final DetailBlock.Output output;
    private final int blockBytes;
    private final int stretchBytes;

    private FieldWriter out = new FieldWriter();
    private Forecast forecast = new Forecast();
    private boolean restart = true;
    private long bytesSinceRestart;
    private long firstTime;
    private int eventsInBlock;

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

    @Override
    @NotInlined
    public void enqueued(
            long time, Source source, long task, long parent, TaskKind kind, @Nullable String trace, int depth) {
        Slot slot = begin(time, source);
        int likelyDepth = slot.queue.nextDepth();
        boolean asForecast = depth == likelyDepth && isLikelySubmission(slot, task, parent, kind, trace);
        head(Forecast.ENQUEUED, Forecast.OPERATION_BITS, slot, asForecast, time);
        if (!asForecast) {
            submission(slot, task, parent, kind, trace);
            out.signedNumber((long) depth - likelyDepth);
        }
        out.lastTask = Math.max(out.lastTask, task);
        forecast.enqueued(slot, time, task, depth);
        end();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    @NotInlined
    public void rejected(
            long time,
            Source source,
            long task,
            long parent,
            TaskKind kind,
            @Nullable String trace,
            Rejection rejection) {
        Slot slot = begin(time, source);
        boolean asForecast = rejection == slot.rejection && isLikelySubmission(slot, task, parent, kind, trace);
        head(Forecast.REJECTED, 2 * Forecast.OPERATION_BITS, slot, asForecast, time);
        if (!asForecast) {
            submission(slot, task, parent, kind, trace);
            if (out.flag(rejection != slot.rejection)) {
                out.rejection(rejection);
                slot.rejection = rejection;
            }
        }
        out.lastTask = Math.max(out.lastTask, task);
        forecast.submitted(slot, time, task);
        end();
    }

    @Override
    @NotInlined
    public void started(long time, Source source, long task, TaskKind kind, @Nullable String trace, long waitMicros) {
        Slot slot = begin(time, source);
        long likelyWait = forecast.starting(slot, time, task);
        boolean asForecast =
                task == slot.queue.nextToStart && waitMicros == likelyWait && slot.running.are(kind, trace);
        head(Forecast.STARTED, Forecast.OPERATION_BITS, slot, asForecast, time);
        if (!asForecast) {
            task(task, slot.queue.nextToStart);
            labels(slot.running, kind, trace);
            duration(waitMicros, likelyWait);
        }
        Forecast.started(slot, time, task, waitMicros);
        end();
    }

    @Override
    @NotInlined
    public void completed(long time, Source source, long task, TaskKind kind, @Nullable String trace, long runMicros) {
        Slot slot = begin(time, source);
        long likelyRun = time - slot.startTime;
        boolean asForecast = task == slot.task && runMicros == likelyRun && slot.running.are(kind, trace);
        head(Forecast.COMPLETED, Forecast.OPERATION_BITS, slot, asForecast, time);
        if (!asForecast) {
            task(task, slot.task);
            labels(slot.running, kind, trace);
            duration(runMicros, likelyRun);
        }
        end();
    }

    @Override
    public void event(Event event) {
        begin(event.time());
        general(event);
        if (event.type() == EventType.EVENTS_LOST) {
            lossesInBlock += ((Event.EventsLost) event).count();
            state = READY;
        } else {
            end();
        }
    }

    /** Hands over the block so far, if there is one. */
    void flush() {
        if (state == IN_EVENT) {
            dropBlock();
        }
        if (state == NO_BLOCK && lossesToRepeat > 0) {
            begin(out.time);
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
        return out.time;
    }

    private Slot begin(long time, Source source) {
        begin(time);
        return source.writerState instanceof Slot slot && slot.token == forecast.token ? slot : introduce(source);
    }

    private void begin(long time) {
        if (state != READY) {
            openBlock(time);
        }
        state = IN_EVENT;
    }

    private void end() {
        state = READY;
        eventsInBlock++;
        if (out.size() >= blockBytes) {
            seal();
        }
    }

    @NotInlined
    private void openBlock(long time) {
        if (state == IN_EVENT) {
            dropBlock();
        }
        state = IN_EVENT;
        firstTime = time;
        if (restart) {
            if (bytesSinceRestart > 0) {
                out = new FieldWriter();
                forecast = new Forecast();
                bytesSinceRestart = 0;
            }
            out.restartAt(time);
        }
        if (lossesToRepeat > 0) {
            general(new Event.EventsLost(time, lossesToRepeat));
            lossesInBlock = lossesToRepeat;
            lossesToRepeat = 0;
        }
    }

    @NotInlined
    private void seal() {
        state = IN_EVENT;
        out.bits(Forecast.END_OF_BLOCK, 2 * Forecast.OPERATION_BITS);
        byte[] bytes = out.seal(restart ? Frame.RESTART : Frame.DATA);
        if (!output.offer(new DetailBlock(bytes, firstTime, out.time))) {
            dropBlock();
            return;
        }
        bytesSinceRestart += bytes.length;
        restart = bytesSinceRestart >= stretchBytes || out.weight() >= MAX_WEIGHT;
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
        state = NO_BLOCK;
    }

    private void general(Event event) {
        out.bits(Forecast.GENERAL_EVENT, 2 * Forecast.OPERATION_BITS);
        EventCodec.write(out, event);
    }

    @NotInlined
    private Slot introduce(Source source) {
        out.bits(Forecast.NEW_SOURCE, 2 * Forecast.OPERATION_BITS);
        out.pool(source.pool());
        out.text(source.thread());
        out.addEntry();
        Slot slot = forecast.newSlot(source.pool());
        source.writerState = slot;
        return slot;
    }

    private void head(int operation, int operationBits, Slot slot, boolean asForecast, long time) {
        long prefix = ((long) slot.number << 1 | (asForecast ? 1 : 0)) << operationBits | operation;
        out.amountAfter(prefix, operationBits + 1 + forecast.slotBits, time - out.time);
        out.time = time;
    }

    private boolean isLikelySubmission(Slot slot, long task, long parent, TaskKind kind, @Nullable String trace) {
        return task == out.lastTask + 1 && parent == slot.parent && slot.submitted.are(kind, trace);
    }

    @NotInlined
    private void submission(Slot slot, long task, long parent, TaskKind kind, @Nullable String trace) {
        task(task, out.lastTask + 1);
        task(parent, slot.parent);
        slot.parent = parent;
        labels(slot.submitted, kind, trace);
    }

    /** The id, as its distance from the likely one. No task, and the first after none, would be far from that. */
    @NotInlined
    private void task(long task, long likely) {
        if (out.flag(task != likely) && out.flag(task != Task.NONE)) {
            out.signedAmount(task - (likely > 1 ? likely : out.lastTask));
        }
    }

    @SuppressWarnings("ReferenceEquality")
    @NotInlined
    private void labels(Labels likely, TaskKind kind, @Nullable String trace) {
        if (out.flag(kind != likely.kind)) {
            out.kind(kind);
        }
        if (out.flag(!Objects.equals(trace, likely.trace))) {
            out.literal(trace);
        }
        likely.set(kind, trace);
    }

    /** The shorter of the duration itself and its distance from the likely one. */
    @NotInlined
    private void duration(long micros, long likely) {
        if (out.flag(micros != likely)) {
            boolean relative = out.flag(Math.abs(micros - likely) < Math.abs(micros));
            out.signedAmount(relative ? micros - likely : micros);
        }
    }
}
