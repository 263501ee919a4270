package io.pooltrace.recording.store;

/**
 * The layout of a block of detail: a row of operations, lowest bit first. The events of tasks, which are too many to
 * afford a tag and a size, have one each. Everything else is a {@link Tags record}. This set is closed: to give a
 * task's event another field, put a record with a new tag before it.
 *
 * <pre>
 * ENQUEUED         gap~  newId  kind  depthStep:signedNumber
 * REJECTED         gap~  newId  kind
 * REMOVED          gap~  newId  kind  removal:number
 * STARTED          gap~  idStep~  kind  wait~               a step after a short gap, else the wait + 1
 * COMPLETED        gap~                                     of the task that the source started last
 * OTHER_COMPLETED  gap~  idStep:signedAmount  kind  run:signedAmount
 * BRIEF_ENQUEUED   gap:7  depthStep + 32:6  kind            the id is the next
 * BRIEF_STARTED    gap/3  idStep/4  waitStep/4  kind
 * BRIEF_COMPLETED  gap:9
 * SOURCE           number                                   of the events from here on
 * TRACE            id                                       of the source's events from here on
 * PARENT           idStep:signedAmount                      of the source's submissions from here on
 * RECORD           record
 *
 * newId:           rise~  [fall:amount]                     the fall follows a rise of 0
 * </pre>
 *
 * A gap is the time since the event before. A step is a zigzagged difference from what {@link SourceState} expects,
 * and {@code ~} is its adaptive code. {@code /n} is a length in n bits and then that many bits. The number of a kind or
 * source takes just enough bits for those defined so far.
 *
 * <p>The brief forms are what a busy thread's events nearly always fit, and take few instructions to write. The others
 * take any value, and few bits for the long gaps of a quiet thread.
 */
final class TaskLayout {
    static final int SHORT_OPERATION_BITS = 2;
    static final int ENQUEUED = 0;
    static final int STARTED = 1;
    static final int COMPLETED = 2;

    /** The first bits of all other operations. */
    static final int LONG = 3;

    static final int OPERATION_BITS = 5;
    static final int BRIEF_ENQUEUED = LONG;
    static final int BRIEF_STARTED = 1 << SHORT_OPERATION_BITS | LONG;
    static final int BRIEF_COMPLETED = 2 << SHORT_OPERATION_BITS | LONG;
    static final int REJECTED = 3 << SHORT_OPERATION_BITS | LONG;
    static final int REMOVED = 4 << SHORT_OPERATION_BITS | LONG;
    static final int SOURCE = 5 << SHORT_OPERATION_BITS | LONG;
    static final int TRACE = 6 << SHORT_OPERATION_BITS | LONG;

    /** The first bits of the remaining operations. */
    static final int RARE = 7 << SHORT_OPERATION_BITS | LONG;

    static final int RARE_OPERATION_BITS = 7;
    static final int RECORD = RARE;
    static final int PARENT = 1 << OPERATION_BITS | RARE;
    static final int OTHER_COMPLETED = 2 << OPERATION_BITS | RARE;

    /** A worker that starts a task so soon after its last has found a backlog, in which neighbours wait alike. */
    static final int SHORT_GAP_MICROS = 128;

    static final int ENQUEUE_GAP_BITS = 7;
    static final int DEPTH_STEP_BITS = 6;
    static final int DEPTH_STEP_BIAS = 1 << (DEPTH_STEP_BITS - 1);
    static final int START_GAP_LENGTH_BITS = 3;
    static final int STEP_LENGTH_BITS = 4;
    static final int COMPLETION_GAP_BITS = 9;

    /** With {@link BlockLayout#MAX_PAYLOAD_BYTES}, this bounds a reader's memory. */
    static final int MAX_EVENTS_IN_BLOCK = 1 << 20;

    private TaskLayout() {}

    /** The bits that a reference to one of so many definitions takes. */
    static int referenceBits(int defined) {
        return BitWriter.length(Math.max(0, defined - 1));
    }
}
