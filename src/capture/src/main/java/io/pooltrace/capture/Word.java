package io.pooltrace.capture;

import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.RejectReason;

/**
 * The layout of a lane: one {@code long} a record.
 *
 * <pre>
 *  63                  32 31                        5 4      0
 * +----------------------+---------------------------+--------+
 * |       payload        | nanos since the last word |  kind  |   timed records
 * +----------------------+---------------------------+--------+
 * |                     value                        |  kind  |   TIME, NUMBER
 * +--------------------------------------------------+--------+
 * </pre>
 *
 * <p>Kinds from {@link #TIME} on give context to the timed records after them. Their objects lie, in the same order,
 * in the page's second array. Context is written only when it changes, and afresh in every chunk, so that losing one
 * chunk spoils no other.
 *
 * <p>A submission is published <em>before</em> the task is offered and its decision after. The reader therefore never
 * meets a start whose submission it has not seen, however long the submitter was descheduled.
 */
public final class Word {
    /** Payload: the task's identity hash. One decision follows on the same thread. */
    public static final int SUBMIT = 0;
    /** As SUBMIT, for the task that this thread submitted last. */
    public static final int RESUBMIT = 1;
    /** As SUBMIT, for the next run of a periodic task. */
    public static final int REPEAT = 2;
    /** Decision. Payload: the queue's depth, or -1. */
    public static final int ENQUEUED = 3;
    /** Decision: nothing more to say here. A note tells of the task's new worker, or the submitter got an error. */
    public static final int CLOSED = 4;
    /** Decision. Payload: see {@link #rejection}. */
    public static final int REJECTED = 5;
    /** A handler returned or threw. Payload: the {@link Fate}, plus {@link #OF_FUTURE} if that is now done. Number: its nanoseconds. */
    public static final int HANDLED = 6;
    /** Payload: the hash. Number, in a scheduled pool: nanoseconds late. */
    public static final int START = 7;
    /** The start of the task that the worker was created with. */
    public static final int START_FIRST = 8;
    /** Payload: the {@link Outcome}, plus {@link #START_UNSEEN}. Attachment: a {@link Failure}. */
    public static final int FINISH = 9;
    /** One task completed and the next started, at a single clock reading. Payload: the next one's hash. */
    public static final int FINISH_AND_START = 10;
    /** Payload: the hash. Number: the {@link Removal}, plus {@link #OF_FUTURE}. */
    public static final int REMOVED = 11;
    /** Payload: the queue's true size. Number: the nanoseconds that reading it took. */
    public static final int AUDIT = 12;
    /** As AUDIT, by a worker that has just taken a task. That task is counted in. */
    public static final int AUDIT_AT_START = 13;

    static final int TIME = 16;
    static final int NUMBER = 17;
    /** Two objects: the probe and the thread's name. */
    static final int THREAD = 18;

    static final int POOL = 19;
    static final int TYPE = 20;
    static final int TRACE = 21;
    /** The handler's type. Payload: the pool's workers. */
    static final int POLICY = 22;
    /** An object for the next timed record alone. */
    static final int ATTACHMENT = 23;

    public static final int START_UNSEEN = 1 << 8;

    /** The task is a future, as each of {@code CompletableFuture}'s tasks is, so someone may be waiting on it. */
    public static final int OF_FUTURE = 1 << 5;

    static final int KIND_BITS = 5;
    private static final int KIND_MASK = (1 << KIND_BITS) - 1;
    static final long LONGEST_STEP = (1L << (Integer.SIZE - KIND_BITS)) - 1;

    private static final int DEEPEST = (1 << 25) - 1;
    private static final RejectReason[] REASONS = RejectReason.values();
    private static final Fate[] FATES = Fate.values();

    private Word() {}

    static int kindOf(long word) {
        return (int) word & KIND_MASK;
    }

    static int stepOf(long word) {
        return (int) word >>> KIND_BITS;
    }

    static int payloadOf(long word) {
        return (int) (word >> Integer.SIZE);
    }

    /** How many events a timed record stands for. */
    public static int eventsIn(int kind) {
        return switch (kind) {
            case ENQUEUED, REJECTED, START, START_FIRST, FINISH, REMOVED -> 1;
            case FINISH_AND_START -> 2;
            default -> 0;
        };
    }

    /** Depth (or -1) in the upper 26 bits, then {@link #OF_FUTURE}, the reason in 2 bits and the promised fate in 3. */
    static int rejection(int depth, RejectReason reason, Fate fate, boolean future) {
        return (depth > DEEPEST ? -1 : depth) << 6 | (future ? OF_FUTURE : 0) | reason.ordinal() << 3 | fate.ordinal();
    }

    public static int depthOf(int rejection) {
        return rejection >> 6;
    }

    public static RejectReason reasonOf(int rejection) {
        return REASONS[(rejection >> 3) & 3];
    }

    /** Reads the payload of REJECTED or HANDLED. */
    public static Fate fateOf(int payload) {
        return FATES[payload & 7];
    }
}
