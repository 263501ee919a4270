package io.pooltrace.recording.store;

import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.recording.Burst;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.EventType;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Relay;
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
        enqueued(begin(time, source), time, task, parent, kind, trace, depth);
        end(1);
    }

    /** Writes the same bits as its tasks would one by one, but never ends a block between them. */
    @Override
    @NotInlined
    public void enqueued(Burst burst) {
        // They count as lost until they are in the block, since an error may come at any of them.
        lost += burst.size;
        Slot slot = begin(burst.times[0], burst.source);
        for (int i = 0; i < burst.size; i = followers(slot, burst, i + 1)) {
            enqueued(slot, burst.times[i], burst.firstTask + i, burst.parent, burst.kind, burst.trace, burst.depths[i]);
        }
        lost -= burst.size;
        end(burst.size);
    }

    /** Writes tasks for as long as they are as forecast, and gives the index of the first that is not. */
    private int followers(Slot slot, Burst burst, int from) {
        int to = burst.firstTask + from == out.lastTask + 1 ? slot.queue.likelyUntil(burst, from) : from;
        if (to > from) {
            long prefix = prefix(Forecast.ENQUEUED, Forecast.OPERATION_BITS, slot, true);
            out.stepsAfter(prefix, prefixBits(Forecast.OPERATION_BITS), burst.times, from, to);
            out.time = burst.times[to - 1];
            out.lastTask += to - from;
            forecast.enqueued(slot, burst, from, to);
        }
        return to;
    }

    @NotInlined
    private void enqueued(
            Slot slot, long time, long task, long parent, TaskKind kind, @Nullable String trace, int depth) {
        int likelyDepth = slot.queue.nextDepth();
        boolean asForecast = depth == likelyDepth && isLikelySubmission(slot, task, parent, kind, trace);
        head(Forecast.ENQUEUED, Forecast.OPERATION_BITS, slot, asForecast, time);
        if (!asForecast) {
            submission(slot, task, parent, kind, trace);
            out.signedNumber((long) depth - likelyDepth);
        }
        out.lastTask = Math.max(out.lastTask, task);
        forecast.enqueued(slot, time, task, depth);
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
        end(1);
    }

    @Override
    @NotInlined
    public void started(long time, Source source, long task, TaskKind kind, @Nullable String trace, long waitMicros) {
        started(begin(time, source), time, task, kind, trace, waitMicros);
        end(1);
    }

    private void started(Slot slot, long time, long task, TaskKind kind, @Nullable String trace, long waitMicros) {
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
    }

    @Override
    @NotInlined
    public void completed(long time, Source source, long task, TaskKind kind, @Nullable String trace, long runMicros) {
        completed(begin(time, source), time, task, kind, trace, runMicros);
        end(1);
    }

    private void completed(Slot slot, long time, long task, TaskKind kind, @Nullable String trace, long runMicros) {
        long likelyRun = time - slot.startTime;
        boolean asForecast = task == slot.task && runMicros == likelyRun && slot.running.are(kind, trace);
        head(Forecast.COMPLETED, Forecast.OPERATION_BITS, slot, asForecast, time);
        if (!asForecast) {
            task(task, slot.task);
            labels(slot.running, kind, trace);
            duration(runMicros, likelyRun);
        }
    }

    @Override
    @NotInlined
    public void relayed(Relay relay) {
        lost += 2L * relay.size;
        begin(relay.times[0]);
        Slot[] slots = new Slot[relay.workerCount];
        for (int i = 0; i < relay.size; i = legsAsForecast(relay, slots, i + 1)) {
            Slot slot = slot(relay.workers[relay.worker[i]]);
            completed(slot, relay.times[i], relay.completed[i], relay.kind, null, relay.runMicros[i]);
            started(slot, relay.times[i], relay.started[i], relay.kind, null, relay.waitMicros[i]);
            slots[relay.worker[i]] = slot;
        }
        lost -= 2L * relay.size;
        end(2 * relay.size);
    }

    /**
     * Writes legs for as long as both of their events are as forecast, and gives the index of the first that is not.
     *
     * @param slots those of the workers that have had a leg, and so are known to run that leg's task
     */
    @NotInlined
    private int legsAsForecast(Relay relay, Slot[] slots, int from) {
        int prefixBits = prefixBits(Forecast.OPERATION_BITS);
        long lastTime = out.time;
        long lastTask = relay.started[from - 1];
        int i = from;
        for (; i < relay.size; i++) {
            Slot slot = slots[relay.worker[i]];
            long time = relay.times[i];
            long task = relay.started[i];
            long wait = relay.waitMicros[i];
            if (slot == null
                    || task != lastTask + 1
                    || relay.runMicros[i] != time - slot.startTime
                    || !forecast.sawSubmitted(task, time - wait, relay.kind)) {
                break;
            }
            long completed = prefix(Forecast.COMPLETED, Forecast.OPERATION_BITS, slot, true);
            long started = prefix(Forecast.STARTED, Forecast.OPERATION_BITS, slot, true);
            Forecast.started(slot, time, task, wait);
            out.amountAfter(completed, prefixBits, time - lastTime);
            out.amountAfter(started, prefixBits, 0);
            lastTime = time;
            lastTask = task;
        }
        out.time = lastTime;
        return i;
    }

    @Override
    public void event(Event event) {
        begin(event.time());
        general(event);
        if (event.type() == EventType.EVENTS_LOST) {
            lossesInBlock += ((Event.EventsLost) event).count();
            state = READY;
        } else {
            end(1);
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
        return slot(source);
    }

    private Slot slot(Source source) {
        return source.writerState instanceof Slot slot && slot.token == forecast.token ? slot : introduce(source);
    }

    private void begin(long time) {
        if (state != READY) {
            openBlock(time);
        }
        state = IN_EVENT;
    }

    private void end(int events) {
        state = READY;
        eventsInBlock += events;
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
        byte[] bytes = out.seal(restart ? BlockLayout.RESTART : BlockLayout.DATA);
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
        out.amountAfter(prefix(operation, operationBits, slot, asForecast), prefixBits(operationBits), time - out.time);
        out.time = time;
    }

    private static long prefix(int operation, int operationBits, Slot slot, boolean asForecast) {
        return ((long) slot.number << 1 | (asForecast ? 1 : 0)) << operationBits | operation;
    }

    private int prefixBits(int operationBits) {
        return operationBits + 1 + forecast.slotBits;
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
