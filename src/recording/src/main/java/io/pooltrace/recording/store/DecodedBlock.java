package io.pooltrace.recording.store;

import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.TaskKind;
import io.pooltrace.recording.TimeOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The events of one block, which go in as they were written and come out in time order. They are kept in columns that
 * serve block after block, so a task's event allocates nothing but its trace id.
 */
final class DecodedBlock {
    private static final byte ENQUEUED = 0;
    private static final byte STARTED = 1;
    private static final byte COMPLETED = 2;
    private static final byte REJECTED = 3;
    private static final byte REMOVED = 4;
    private static final byte GENERAL = 5;

    private final List<Source> definedSources;
    private List<TaskKind> definedKinds = List.of();
    private final List<Event> generalEvents = new ArrayList<>();
    private final List<Rejection> rejections = new ArrayList<>();
    private final TimeOrder timeOrder = new TimeOrder();

    private byte[] types = new byte[0];
    private long[] times = new long[0];
    private int[] sources = new int[0];
    private long[] tasks = new long[0];
    private int[] kinds = new int[0];
    private @Nullable String[] traces = new String[0];

    /** The parent, the wait, the run time or the removal's code. */
    private long[] values = new long[0];

    /** The depth, or an index into {@link #rejections} or {@link #generalEvents}. */
    private int[] details = new int[0];

    private int size;

    /** The indexes of the first {@code ordered} events in time order, of which {@code passed} are done with. */
    private int[] order = new int[0];

    private int ordered;
    private int passed;

    DecodedBlock(List<Source> definedSources) {
        this.definedSources = definedSources;
    }

    void clear(List<TaskKind> kindsSinceRestart) {
        definedKinds = kindsSinceRestart;
        generalEvents.clear();
        rejections.clear();
        Arrays.fill(traces, 0, size, null);
        size = 0;
        ordered = 0;
        passed = 0;
    }

    void addEnqueued(long time, SourceState by, int kind) throws DamageException {
        add(ENQUEUED, time, by, by.submitted, kind, by.parent, by.depth);
    }

    void addRejected(long time, SourceState by, int kind) throws DamageException {
        add(REJECTED, time, by, by.submitted, kind, by.parent, rejections.size());
        rejections.add(Objects.requireNonNull(by.rejection));
    }

    void addRemoved(long time, SourceState by, int kind, long removalCode) throws DamageException {
        add(REMOVED, time, by, by.submitted, kind, removalCode, 0);
    }

    void addStarted(SourceState by) throws DamageException {
        add(STARTED, by.startTime, by, by.started, by.startedKind, by.waitMicros, 0);
    }

    void addCompleted(long time, SourceState by, long task, int kind, long runMicros) throws DamageException {
        add(COMPLETED, time, by, task, kind, runMicros, 0);
    }

    void add(Event event) throws DamageException {
        addRow(GENERAL, event.time(), generalEvents.size());
        generalEvents.add(event);
    }

    private void add(byte type, long time, SourceState by, long task, int kind, long value, int detail)
            throws DamageException {
        if (by.number < 0 || kind >= definedKinds.size()) {
            throw DamageException.invalid("reference");
        }
        int row = addRow(type, time, detail);
        sources[row] = by.number;
        tasks[row] = task;
        kinds[row] = kind;
        values[row] = value;
        if (by.trace != null) {
            traces[row] = by.trace;
        }
    }

    private int addRow(byte type, long time, int detail) throws DamageException {
        if (size == types.length) {
            grow();
        }
        types[size] = type;
        times[size] = time;
        details[size] = detail;
        return size++;
    }

    private void grow() throws DamageException {
        if (size >= TaskLayout.MAX_EVENTS_IN_BLOCK) {
            throw DamageException.invalid("block");
        }
        int capacity = Math.max(256, 2 * size);
        types = Arrays.copyOf(types, capacity);
        times = Arrays.copyOf(times, capacity);
        sources = Arrays.copyOf(sources, capacity);
        tasks = Arrays.copyOf(tasks, capacity);
        kinds = Arrays.copyOf(kinds, capacity);
        traces = Arrays.copyOf(traces, capacity);
        values = Arrays.copyOf(values, capacity);
        details = Arrays.copyOf(details, capacity);
        order = Arrays.copyOf(order, capacity);
    }

    /** Orders the events since the last call: a slice by merging its threads, and any others as they came. */
    void endSection(boolean isSlice) {
        int first = ordered;
        if (isSlice) {
            timeOrder.clear();
            for (int row = first; row < size; row++) {
                addToTimeOrder(row);
            }
        }
        for (; ordered < size; ordered++) {
            order[ordered] = isSlice ? first + timeOrder.next() : ordered;
        }
    }

    private void addToTimeOrder(int row) {
        if (types[row] == GENERAL) {
            timeOrder.add(generalEvents.get(details[row]));
            return;
        }
        String thread = definedSources.get(sources[row]).thread();
        switch (types[row]) {
            case ENQUEUED, REJECTED -> timeOrder.addSubmission(times[row], thread, tasks[row]);
            case STARTED -> timeOrder.addStart(times[row], thread, tasks[row], values[row]);
            default -> timeOrder.addFinishOrRemoval(times[row], thread, tasks[row]);
        }
    }

    /** Returns false if the block has no further event within the span. */
    boolean passNext(EventSink sink, Span span) {
        while (passed < ordered && !isPast(span)) {
            int row = order[passed++];
            if (times[row] >= span.from()) {
                pass(row, sink);
                return true;
            }
        }
        return false;
    }

    boolean isPast(Span span) {
        return passed < ordered && times[order[passed]] > span.to();
    }

    private void pass(int row, EventSink sink) {
        if (types[row] == GENERAL) {
            sink.event(generalEvents.get(details[row]));
            return;
        }
        long time = times[row];
        Source source = definedSources.get(sources[row]);
        long task = tasks[row];
        TaskKind kind = definedKinds.get(kinds[row]);
        String trace = traces[row];
        long value = values[row];
        switch (types[row]) {
            case ENQUEUED -> sink.enqueued(time, source, task, value, kind, trace, details[row]);
            case STARTED -> sink.started(time, source, task, kind, trace, value);
            case COMPLETED -> sink.completed(time, source, task, kind, trace, value);
            case REJECTED -> sink.rejected(time, source, task, value, kind, trace, rejections.get(details[row]));
            default ->
                sink.removed(time, source, task, kind, trace, Objects.requireNonNull(Codes.REMOVALS.constantOf(value)));
        }
    }
}
