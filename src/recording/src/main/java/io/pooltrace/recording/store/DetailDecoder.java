package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.BitReader.unzigzag;

import io.pooltrace.recording.Event;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Span;
import java.util.ArrayList;
import java.util.List;

/** Reads the operations of {@link TaskLayout}, a whole block at a time. {@link TaskWriter} has the matching methods. */
final class DetailDecoder implements Format.Events {
    private final Span span;
    private final List<Source> sources = new ArrayList<>();
    private final List<SourceState> states = new ArrayList<>();
    private final DecodedBlock events = new DecodedBlock(sources);
    private FieldReader in = new FieldReader();
    private SourceState state = new SourceState();
    private int kindBits;
    private boolean inSlice;
    private long sliceStart;

    DetailDecoder(Span span) {
        this.span = span;
    }

    @Override
    public void load(BitReader payload, boolean restart) throws DamageException {
        if (restart) {
            in = new FieldReader();
            sources.clear();
            states.clear();
            state = new SourceState();
            kindBits = 0;
        }
        in.load(payload);
        if (restart) {
            in.restart();
        }
        events.clear(in.kinds());
        inSlice = false;
        boolean more = true;
        while (more) {
            more = readOperation();
        }
        events.endSection(inSlice);
    }

    @Override
    public boolean next(EventSink sink) {
        return events.passNext(sink, span);
    }

    @Override
    public boolean isPastSpan() {
        return events.isPast(span);
    }

    /** Returns false at the end of the block. */
    private boolean readOperation() throws DamageException {
        switch (operation()) {
            case TaskLayout.BRIEF_ENQUEUED -> briefEnqueued();
            case TaskLayout.BRIEF_STARTED -> briefStarted();
            case TaskLayout.BRIEF_COMPLETED -> {
                in.time += in.bits(TaskLayout.COMPLETION_GAP_BITS);
                completedAsExpected();
            }
            case TaskLayout.ENQUEUED -> enqueued();
            case TaskLayout.STARTED -> started();
            case TaskLayout.COMPLETED -> {
                in.time += state.read(in, SourceState.COMPLETION_GAP);
                completedAsExpected();
            }
            case TaskLayout.OTHER_COMPLETED -> {
                in.time += state.read(in, SourceState.COMPLETION_GAP);
                events.addCompleted(in.time, state, state.started + in.signedAmount(), kind(), in.signedAmount());
            }
            case TaskLayout.REJECTED -> rejected();
            case TaskLayout.REMOVED -> {
                int kind = submission();
                events.addRemoved(in.time, state, kind, in.number());
            }
            case TaskLayout.SOURCE -> select();
            case TaskLayout.TRACE -> state.trace = TraceCodec.read(in);
            case TaskLayout.PARENT -> state.parent += in.signedAmount();
            case TaskLayout.RECORD -> {
                return readRecord();
            }
            default -> throw DamageException.invalid("operation");
        }
        return true;
    }

    private int operation() throws DamageException {
        int operation = (int) in.bits(TaskLayout.SHORT_OPERATION_BITS);
        if (operation == TaskLayout.LONG) {
            operation |= moreBits(TaskLayout.SHORT_OPERATION_BITS, TaskLayout.OPERATION_BITS);
        }
        if (operation == TaskLayout.RARE) {
            operation |= moreBits(TaskLayout.OPERATION_BITS, TaskLayout.RARE_OPERATION_BITS);
        }
        return operation;
    }

    private int moreBits(int from, int to) throws DamageException {
        return (int) in.bits(to - from) << from;
    }

    private void briefEnqueued() throws DamageException {
        in.time += in.bits(TaskLayout.ENQUEUE_GAP_BITS);
        state.depth += (int) in.bits(TaskLayout.DEPTH_STEP_BITS) - TaskLayout.DEPTH_STEP_BIAS;
        state.submitted++;
        events.addEnqueued(in.time, state, kind());
    }

    private void briefStarted() throws DamageException {
        in.time += lengthAndValue(TaskLayout.START_GAP_LENGTH_BITS);
        long task = state.started + 1 + unzigzag(lengthAndValue(TaskLayout.STEP_LENGTH_BITS));
        long waitMicros = state.waitMicros + unzigzag(lengthAndValue(TaskLayout.STEP_LENGTH_BITS));
        state.start(in.time, task, kind(), waitMicros);
        events.addStarted(state);
    }

    private long lengthAndValue(int lengthBits) throws DamageException {
        return in.bits((int) in.bits(lengthBits));
    }

    private void enqueued() throws DamageException {
        int kind = submission();
        state.depth += (int) in.signedNumber();
        events.addEnqueued(in.time, state, kind);
    }

    private void rejected() throws DamageException {
        int kind = submission();
        if (state.rejection != null) {
            events.addRejected(in.time, state, kind);
        }
    }

    private void started() throws DamageException {
        long gap = state.read(in, SourceState.START_GAP);
        in.time += gap;
        long task = state.started + 1 + unzigzag(state.read(in, SourceState.START_ID));
        int kind = kind();
        boolean soon = gap < TaskLayout.SHORT_GAP_MICROS;
        long wait = state.read(in, SourceState.WAIT);
        state.start(in.time, task, kind, soon ? state.waitMicros + unzigzag(wait) : wait - 1);
        events.addStarted(state);
    }

    private void completedAsExpected() throws DamageException {
        events.addCompleted(in.time, state, state.started, state.startedKind, in.time - state.startTime);
    }

    /** Returns the number of the task's kind. */
    private int submission() throws DamageException {
        in.time += state.read(in, SourceState.SUBMISSION_GAP);
        long rise = state.read(in, SourceState.SUBMISSION_ID);
        state.submitted += rise == 0 ? -in.amount() : rise;
        return kind();
    }

    private int kind() throws DamageException {
        return (int) in.bits(kindBits);
    }

    private void select() throws DamageException {
        int number = (int) in.bits(TaskLayout.referenceBits(states.size()));
        if (number >= states.size()) {
            throw DamageException.invalid("source");
        }
        state.time = in.time;
        state = states.get(number);
        if (inSlice) {
            in.time = Math.max(state.time, sliceStart);
        }
    }

    private boolean readRecord() throws DamageException {
        int tag = in.beginRecord();
        switch (tag) {
            case Tags.END -> {
                return false;
            }
            case Tags.KIND -> kindBits = TaskLayout.referenceBits(in.kinds().size());
            case Tags.SOURCE -> {
                sources.add(new Source(in.pool(), in.text()));
                states.add(new SourceState(states.size(), state));
                in.addWeight(FieldWriter.SOURCE_WEIGHT);
            }
            case Tags.SLICE, Tags.IN_ORDER -> {
                events.endSection(inSlice);
                inSlice = tag == Tags.SLICE;
                sliceStart = in.time;
            }
            case Tags.REJECTION -> {
                Rejection rejection = in.rejection();
                state.rejection = in.isUnderstood() ? rejection : null;
            }
            case Tags.EVENT -> {
                Event event = EventCodec.read(in);
                if (event != null) {
                    events.add(event);
                }
            }
            default -> {
                // It sets the time, is another definition, or comes from a later version.
            }
        }
        in.endRecord();
        return true;
    }
}
