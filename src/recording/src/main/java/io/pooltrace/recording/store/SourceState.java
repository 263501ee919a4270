package io.pooltrace.recording.store;

import io.pooltrace.recording.Rejection;
import org.jspecify.annotations.Nullable;

/**
 * What one source has done since the restart point. Writer and reader keep the same, so an event need only say how it
 * differs.
 */
final class SourceState {
    // The fields that have an adaptive code.
    static final int SUBMISSION_GAP = 0;
    static final int SUBMISSION_ID = 1;
    static final int START_GAP = 2;
    static final int START_ID = 3;
    static final int WAIT = 4;
    static final int COMPLETION_GAP = 5;
    private static final int FIELDS = 6;

    private static final int MAX_PLAIN_BITS = 32;
    private static final int UNARY_LIMIT = 4;

    final int number;

    /** Where the time stood when the events turned to another source. */
    long time;

    @Nullable
    String trace;

    /** The last task that it enqueued, had rejected or removed. */
    long submitted;

    long parent;
    int depth;

    @Nullable
    Rejection rejection;

    /** The last task that it started. */
    long started;

    int startedKind;
    long startTime;
    long waitMicros;

    /** For each field, four times the running mean of its length in bits. */
    private final short[] lengths;

    /** The state before any source. */
    SourceState() {
        number = -1;
        lengths = new short[FIELDS];
    }

    /** A new source is taken to be like the one before it, which spares short-lived threads the learning. */
    SourceState(int number, SourceState previous) {
        this.number = number;
        submitted = previous.submitted;
        depth = previous.depth;
        started = previous.started;
        waitMicros = previous.waitMicros;
        lengths = previous.lengths.clone();
    }

    void start(long now, long task, int kind, long wait) {
        started = task;
        startedKind = kind;
        startTime = now;
        waitMicros = wait;
    }

    /**
     * The adaptive code, which is Rice's with an escape. As many low bits as the field's values lately had go plain.
     * The rest goes before them: in unary, or as a number if it is large.
     */
    void write(BitWriter out, int field, long value) {
        int plain = plainBits(field);
        long rest = value >>> plain;
        if (rest >= 0 && rest < UNARY_LIMIT) {
            out.bits(1L << rest, (int) rest + 1);
        } else {
            out.bits(0, UNARY_LIMIT);
            out.number(rest - UNARY_LIMIT);
        }
        out.bits(value & BitWriter.mask(plain), plain);
        learn(field, value);
    }

    long read(BitReader in, int field) throws DamageException {
        int plain = plainBits(field);
        int zeros = 0;
        while (zeros < UNARY_LIMIT && !in.flag()) {
            zeros++;
        }
        long rest = zeros < UNARY_LIMIT ? zeros : UNARY_LIMIT + in.number();
        long value = rest << plain | in.bits(plain);
        learn(field, value);
        return value;
    }

    private int plainBits(int field) {
        return Math.min(MAX_PLAIN_BITS, (lengths[field] + 2) >> 2);
    }

    private void learn(int field, long value) {
        lengths[field] = (short) (lengths[field] + BitWriter.length(value) - ((lengths[field] + 3) >> 2));
    }
}
