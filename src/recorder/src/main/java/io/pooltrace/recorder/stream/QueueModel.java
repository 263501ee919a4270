package io.pooltrace.recorder.stream;

import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.recording.Task;
import org.jspecify.annotations.Nullable;

/**
 * Our picture of one pool's queue, which joins each start to its submission.
 *
 * <p>The application shares the queue, so tasks can enter and leave unseen. Audits, which are true sizes, show when
 * they have. That cannot mislead about a task that is queued once. For an object that is queued many times it can, and
 * there a match that could be wrong reads as unknown.
 */
final class QueueModel {
    /** Two candidates this close in time are as good as one. */
    private static final long SAME_MOMENT_MICROS = 20;

    /** The same for tasks that several workers took at once, where either order is true. */
    private static final long SAME_WAIT_MICROS = 1000;

    /** No worker takes so long between taking a task and saying so. */
    private static final long STILL_MICROS = 150_000;

    private static final long PERSISTENT_MICROS = 2_000_000;

    /** Among fewer tasks than this, two equal hashes are one object rather than a collision. */
    private static final int COLLISIONS_FROM = 1000;

    private static final int SLACK = 1024;
    private static final int TWIN_REACH = 256;

    /** Workers take from the front, so of many tasks that are written off at once only the oldest can be theirs. */
    private static final int MOST_IN_HAND = 256;

    private final PageStore store;
    private final ReusedTasks reused;
    private final boolean fifo;
    private final boolean scheduled;
    private final TaskTable queued;

    /** Rejected tasks that a handler, or the submitter's catch block, may yet put in the queue. */
    private @Nullable TaskTable rejected;

    /** Tasks lately taken for gone. A descheduled worker may yet turn out to hold one. */
    private @Nullable TaskTable writtenOff;

    /** Tasks in the queue that have no entry. */
    private int unseen;

    /** Entries whose tasks have left; which ones is not known. */
    private int gone;

    /** Entries beyond the last true size that may just belong to tasks in a worker's or a submitter's hands. */
    private int excess;

    /** The part of {@link #excess} that puts the next match in doubt. */
    private int doubt;

    private int leastExcess;
    private long excessSince;
    private long lastStartMicros;
    private boolean eventsLost;
    private boolean severalWorkers;
    private int lastHash;
    private int sameHashRun;

    QueueModel(PageStore store, ReusedTasks reused, boolean fifo, boolean scheduled) {
        this.store = store;
        this.reused = reused;
        this.fifo = fifo;
        this.scheduled = scheduled;
        this.queued = new TaskTable(store);
    }

    int depth() {
        return Math.max(0, queued.size() + unseen - gone);
    }

    /** The age of the oldest task that is surely still queued, or 0. */
    long oldestWait(long micros) {
        if (scheduled || queued.size() == 0 || gone > 0 || eventsLost) {
            return 0;
        }
        long since = queued.microsAt(queued.oldest());
        return queued.isDamaged() ? 0 : Math.max(0, micros - since);
    }

    void add(int hash, Queued task) {
        saw(hash);
        place(hash, task);
    }

    /** Adds {@code count} tasks like {@code task}, with the ids from its own on. It overwrites that id and its time. */
    @NotInlined
    void addAll(int[] hashes, long[] micros, int count, Queued task) {
        sawAll(hashes, count);
        long firstId = task.id;
        for (int i = 0; i < count; i = queued.fillPage(hashes, micros, i + 1, count, task)) {
            task.id = firstId + i;
            task.micros = micros[i];
            place(hashes[i], task);
        }
    }

    @NotInlined
    private void sawAll(int[] hashes, int count) {
        for (int i = 0; i < count; i++) {
            saw(hashes[i]);
        }
    }

    private void saw(int hash) {
        reused.saw(hash);
        sameHashRun = hash == lastHash ? Math.min(sameHashRun + 1, Integer.MAX_VALUE - 1) : 1;
        lastHash = hash;
    }

    private void place(int hash, Queued task) {
        if (!queued.add(hash, task)) {
            unseen++;
        }
    }

    void servedBy(int workers) {
        severalWorkers = workers > 1;
    }

    void addRejected(int hash, Queued task) {
        if (rejected == null) {
            rejected = new TaskTable(store);
        }
        reused.saw(hash);
        rejected.removeOldest(rejected.size() - unseen - SLACK);
        rejected.add(hash, task);
    }

    /** Takes the submission of a task that left the queue. False if none has its hash. */
    boolean take(int hash, long micros, Queued into) {
        lastStartMicros = micros;
        return (isCertain() && queued.takeOldest(hash, into)) || search(hash, micros, into);
    }

    /** {@link TaskTable#peekPlain}, where the oldest tasks are surely the next to start. */
    int peekPlain(int kind, int[] hashes, long[] ids, long[] micros, int from, int to) {
        return isCertain() && !scheduled ? queued.peekPlain(kind, hashes, ids, micros, from, to) : from;
    }

    /** The first {@code count} of those have started, the last of them at {@code micros}. */
    void takePeeked(int count, long micros) {
        lastStartMicros = micros;
        queued.dropPeeked(count);
    }

    private boolean isCertain() {
        return fifo && (unseen | gone | doubt) == 0 && !eventsLost;
    }

    @NotInlined
    private boolean search(int hash, long micros, Queued into) {
        int entry = queued.find(hash);
        if (entry != TaskTable.ABSENT && gone > 0 && fifo && queued.distance(entry) > 0) {
            // Those it overtook are the ones that left.
            int overtaken = Math.min(gone, queued.distance(entry));
            for (int i = 0; i < overtaken && queued.oldest() != entry; i++, gone--) {
                writeOffOldest(i);
            }
        }
        if (entry != TaskTable.ABSENT && !queued.isDamaged()) {
            queued.read(entry, into);
            if (((unseen | gone | doubt) != 0 || eventsLost || !fifo) && isInDoubt(hash, entry, micros)) {
                into.id = Task.NONE;
            }
            queued.remove(entry);
        }
        if (queued.isDamaged()) {
            unseen = depth();
            gone = 0;
            queued.clear();
            return false;
        }
        return entry != TaskTable.ABSENT;
    }

    private void writeOffOldest(int earlierAtOnce) {
        int oldest = queued.oldest();
        if (oldest == TaskTable.ABSENT) {
            return;
        }
        int hash = queued.hashAt(oldest);
        if (earlierAtOnce < MOST_IN_HAND && !reused.contains(hash)) {
            if (writtenOff == null) {
                writtenOff = new TaskTable(store);
            }
            Queued task = new Queued();
            queued.read(oldest, task);
            if (!queued.isDamaged()) {
                writtenOff.removeOldest(writtenOff.size() - SLACK);
                writtenOff.add(hash, task);
            }
        }
        queued.removeOldest(1);
    }

    private boolean isInDoubt(int hash, int entry, long micros) {
        if (!fifo && queued.size() >= COLLISIONS_FROM && sameHashRun < queued.size()) {
            queued.index();
            int twin = queued.twinOf(entry, TWIN_REACH);
            if (twin != TaskTable.ABSENT && queued.twinOf(twin, TWIN_REACH) == TaskTable.ABSENT) {
                queued.anonymise(twin);
                return true;
            }
        }
        if (scheduled || !reused.contains(hash)) {
            return false;
        }
        if (eventsLost || unseen > 0) {
            return true;
        }
        if (gone > 0) {
            return queued.size() > TWIN_REACH || queued.twinOf(entry, TWIN_REACH) != TaskTable.ABSENT;
        }
        int rival = entry;
        for (int i = 0; i < Math.min(doubt, TWIN_REACH); i++) {
            int twin = queued.twinOf(rival, TWIN_REACH);
            if (twin == TaskTable.ABSENT) {
                break;
            }
            rival = twin;
        }
        long since = queued.microsAt(entry);
        long tolerance = severalWorkers ? Math.max(SAME_WAIT_MICROS, (micros - since) / 20) : SAME_MOMENT_MICROS;
        return queued.microsAt(rival) - since > tolerance;
    }

    /** For a task that {@link #take} did not know. True if it had been rejected. */
    boolean takeRejected(int hash, Queued into) {
        unseen = Math.max(0, unseen - 1);
        if (forgetRejected(hash, into)) {
            return true;
        }
        if (writtenOff != null && !eventsLost) {
            takeFrom(writtenOff, hash, false, into);
        }
        return false;
    }

    /** Takes a task off the list of rejected ones. False if it was not there. */
    boolean forgetRejected(int hash, Queued into) {
        into.setUnknown();
        return rejected != null && takeFrom(rejected, hash, rejected.size() == 1, into);
    }

    /** A reused object is read only if {@code certain}. */
    private boolean takeFrom(TaskTable table, int hash, boolean certain, Queued into) {
        int entry = table.find(hash);
        if (entry != TaskTable.ABSENT) {
            if (certain || !reused.contains(hash)) {
                table.read(entry, into);
            }
            table.remove(entry);
        }
        if (table.isDamaged()) {
            table.clear();
            into.setUnknown();
        }
        return entry != TaskTable.ABSENT;
    }

    /** From here until the queue is next empty, entries may be missing or stale. */
    void eventsLost() {
        eventsLost = true;
        if (writtenOff != null) {
            writtenOff.clear();
        }
    }

    /**
     * Corrects the picture by the queue's true size.
     *
     * @param inHand the most tasks that can be between a thread's report and the queue
     * @param harmless how many of those cannot mislead the next match, because they are newest or will be audited again
     * @param undecided submissions with no decision yet, which may be in the queue
     * @return how many tasks are now known to have left unseen
     */
    int audit(int size, long micros, int inHand, int harmless, int undecided) {
        int drift = depth() - size;
        doubt = Math.max(0, drift - harmless);
        if (drift <= 0) {
            excess = 0;
            int more = Math.max(0, -drift - undecided);
            int returned = Math.min(gone, more);
            gone -= returned;
            unseen += more - returned;
            if (size == 0) {
                emptied(micros);
            }
            return 0;
        }
        if (excess == 0) {
            excessSince = micros;
            leastExcess = drift;
        }
        excess = drift;
        leastExcess = Math.min(leastExcess, drift);
        boolean still = micros - Math.max(excessSince, lastStartMicros) > STILL_MICROS;
        if (drift > inHand || still) {
            return leave(drift, size, micros);
        }
        return micros - excessSince > PERSISTENT_MICROS ? leave(leastExcess, size, micros) : 0;
    }

    private int leave(int count, int size, long micros) {
        int left = eventsLost ? 0 : count;
        int known = count - Math.min(unseen, count);
        boolean mixed = unseen > 0 && queued.size() > 0;
        excess = 0;
        doubt = 0;
        unseen -= count - known;
        gone += known;
        if (size == 0 && depth() == 0) {
            emptied(micros);
        } else if (mixed) {
            eventsLost = true;
        } else if (gone > size + SLACK) {
            eventsLost |= !holdsOneObject();
            dropGone();
        }
        return left;
    }

    /**
     * Call after a worker's own audit. Until then a task that seems gone may be in the hands of a worker that has long been
     * descheduled.
     */
    void settle() {
        if (gone > 0 && holdsOneObject()) {
            dropGone();
        }
    }

    private boolean holdsOneObject() {
        return fifo && sameHashRun >= queued.size();
    }

    /** Clearing, polling and removing all take an object's oldest place first. */
    private void dropGone() {
        for (int i = 0; i < gone; i++) {
            writeOffOldest(i);
        }
        gone = 0;
    }

    private void emptied(long micros) {
        if (writtenOff != null && micros - lastStartMicros > PERSISTENT_MICROS) {
            writtenOff.clear();
        }
        for (int i = 0; i < MOST_IN_HAND && queued.size() > 0 && !eventsLost; i++) {
            writeOffOldest(i);
        }
        queued.clear();
        unseen = 0;
        gone = 0;
        eventsLost = false;
        forgetRejectedBefore(micros - PERSISTENT_MICROS);
    }

    private void forgetRejectedBefore(long micros) {
        while (rejected != null && rejected.size() > 0 && rejected.microsAt(rejected.oldest()) < micros) {
            if (rejected.isDamaged()) {
                rejected.clear();
            } else {
                rejected.removeOldest(1);
            }
        }
    }

    void trim() {
        queued.trim();
    }

    /** Gives back all memory, for a pool that is over. */
    void clear() {
        queued.clear();
        emptied(Long.MAX_VALUE);
        excess = 0;
    }
}
