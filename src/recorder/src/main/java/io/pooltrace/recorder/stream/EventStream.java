package io.pooltrace.recorder.stream;

import io.pooltrace.capture.LaneCursor;
import io.pooltrace.capture.Note;
import io.pooltrace.capture.PoolProbe;
import io.pooltrace.capture.Session;
import io.pooltrace.capture.Word;
import io.pooltrace.capture.WorkerProbe;
import io.pooltrace.capture.base.NotInlined;
import io.pooltrace.capture.model.Trait;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.Order;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Reads a session's lanes and notes in time order, and gives the events and summaries that they mean. */
public final class EventStream {
    private static final long SECOND_MICROS = 1_000_000;
    private static final long SWEEP_MICROS = 5 * SECOND_MICROS;
    /** The deadline is looked at after each such stretch of records. */
    private static final long SLICE_NANOS = 5_000_000;

    private static final int SAMPLES_A_SECOND = 50;

    private static final Comparator<Note> LATEST_FIRST = new Comparator<>() {
        @Override
        public int compare(Note one, Note other) {
            return Long.compare(other.nanos, one.nanos);
        }
    };

    private final Session session;
    private final Output output;
    private final Timeline timeline;
    private final Kinds kinds = new Kinds();
    private final PoolBook book;
    private final Admissions admissions;
    private final Bursts bursts;
    private final Runs runs;
    private final Relays relays;
    private final Lifecycle lifecycle;
    private final LaneMerge lanes = new LaneMerge();

    /** Empty between readings, unless one failed. */
    private final List<Note> fresh = new ArrayList<>();

    /** Taken but not yet due, latest first. */
    private final List<Note> notes = new ArrayList<>();

    /** Pools that lost events at a time not yet read past. */
    private final Set<PoolState> doubted = new HashSet<>();

    // What was being read, should the reading fail.
    private boolean inLanes;
    private boolean inNote;

    private long readMicros;
    private long windowEndMicros;
    private long nextSweepMicros = SWEEP_MICROS;
    private long lostReported;
    private long lostElsewhere;

    /** {@code tableBytes} caps the memory for queued tasks. Beyond it their waits are unknown. */
    public EventStream(Session session, Output output, long tableBytes) {
        this.session = session;
        this.output = output;
        timeline = new Timeline(session.originMillis);
        book = new PoolBook(output, timeline, kinds, tableBytes);
        admissions = new Admissions(output, timeline, kinds);
        bursts = new Bursts(output, timeline, kinds, admissions);
        runs = new Runs(output, timeline, kinds, book, admissions);
        relays = new Relays(output, timeline, kinds);
        lifecycle = new Lifecycle(output, timeline, book);
    }

    /** The time up to which everything has been read. */
    public long time() {
        return timeline.next(readMicros);
    }

    /** Adds events that were dropped further on to the next report of a loss. */
    public void lostLater(long count) {
        lostElsewhere += count;
    }

    /** Whether nothing is left to read and no window is waiting to close. */
    public boolean isSettled() {
        return notes.isEmpty() && lanes.earliest() == Long.MAX_VALUE && !book.hasOpenWindow() && doubted.isEmpty();
    }

    /**
     * Reads every record up to a time on the session's clock. That must have been read before this call, so that the
     * cause of any record up to it is already published. After a failure it can be called again.
     *
     * @return false if it stopped short because the session's clock reached {@code deadlineNanos}
     */
    public boolean readUntil(long nanos, long deadlineNanos) {
        skipHalfRead();
        session.takeNotes(fresh);
        notes.addAll(0, fresh);
        fresh.clear();
        Order.sort(notes, LATEST_FIRST);
        lanes.open(session);
        noticeLosses();
        while (true) {
            long noteNanos = notes.isEmpty() ? Long.MAX_VALUE : notes.get(notes.size() - 1).nanos;
            long next = Math.min(noteNanos, lanes.earliest());
            advanceWindow(Math.min(next, nanos) / 1000);
            if (next > nanos) {
                break;
            }
            if (session.now() > deadlineNanos) {
                readMicros = Math.max(readMicros, next / 1000);
                return false;
            }
            if (noteNanos == next) {
                readEarliestNote();
            } else {
                inLanes = true;
                readLanes(
                        Math.min(Math.min(nanos, next + SLICE_NANOS), Math.min(noteNanos, windowEndMicros * 1000) - 1));
                inLanes = false;
                relays.end();
            }
        }
        readMicros = Math.max(readMicros, nanos / 1000);
        housekeep();
        return true;
    }

    /** For when there is no time to read the rest: counts the lanes' events as lost, and reads only the notes. */
    public void abandonLanes() {
        List<LaneCursor> cursors = new ArrayList<>();
        session.openCursors(cursors);
        for (LaneCursor cursor : cursors) {
            PoolProbe pool = cursor.pool;
            int events = 0;
            do {
                if (cursor.pool != pool) {
                    pool.lose(session, events);
                    pool = cursor.pool;
                    events = 0;
                }
                events += Word.eventsIn(cursor.kind);
            } while (cursor.next());
            pool.lose(session, events);
        }
        readUntil(session.now(), Long.MAX_VALUE);
    }

    /** Passes over whatever a failure left read in part, as lost. */
    private void skipHalfRead() {
        int lost = relays.abandon() + (inNote ? 1 : 0);
        inNote = false;
        if (admissions.abandon()) {
            lost++;
            inLanes = false;
        } else if (inLanes) {
            LaneCursor cursor = lanes.top();
            if (cursor.contextMemo instanceof ThreadState.Acting acting) {
                acting.missedRecord();
            }
            lost += Math.max(Math.max(1, Word.eventsIn(cursor.kind)), bursts.abandon());
            inLanes = false;
            cursor.next();
        }
        lostElsewhere += lost;
        session.lostInAnyPool |= lost > 0;
    }

    /** Writes the status of the pools that did something, and any loss. */
    public void report() {
        long lost = session.lost() + lostElsewhere;
        if (lost > lostReported) {
            announce(new Event.EventsLost(time(), lost - lostReported));
            lostReported = lost;
        }
        book.report(readMicros);
    }

    /** Closes the last window. */
    public void finish() {
        for (PoolState pool : book.open()) {
            // Its tally may be ahead of its last event.
            if (!Arrays.equals(pool.reported, pool.probe.tally.totals()) || pool.busy > 0) {
                pool.window();
            }
        }
        report();
        book.closeWindows(readMicros + 1, true);
    }

    /** For a JVM that lives on: leaves nothing of this stream reachable from pools and threads. */
    public void release() {
        book.release();
        session.release();
    }

    /** Puts a rare event in both the detail and the summaries. */
    public void announce(Event event) {
        output.event(event);
        output.summary(new Summary.Milestone(event));
    }

    /** The pools with a busy worker or a waiting task. */
    public List<BusyPool> busyPools() {
        List<BusyPool> busy = new ArrayList<>();
        for (PoolState pool : book.open()) {
            if (pool.busy > 0 || (pool.depth() > 0 && !pool.info.has(Trait.DELAYED))) {
                busy.add(new BusyPool(
                        pool.probe,
                        pool.info,
                        pool.settings,
                        new Gauges(pool.workers, pool.busy, pool.depth()),
                        workers(pool)));
            }
        }
        return busy;
    }

    private List<BusyPool.Worker> workers(PoolState pool) {
        List<BusyPool.Worker> workers = new ArrayList<>();
        for (WorkerProbe probe : pool.probe.tally.workers()) {
            Thread thread = probe.thread();
            WorkerState worker = Runs.known(probe, pool);
            if (thread != null && worker != null && worker.running) {
                Task task = new Task(worker.task.id, Task.NONE, kinds.get(worker.task.kind), worker.task.trace);
                workers.add(new BusyPool.Worker(thread, task, readMicros - worker.startMicros));
            } else if (thread != null) {
                workers.add(new BusyPool.Worker(thread, null, 0));
            }
        }
        return workers;
    }

    /** Windows end on the wall clock's seconds, so that those of all series line up. */
    private void advanceWindow(long micros) {
        while (micros >= windowEndMicros) {
            if (book.hasOpenWindow()) {
                book.closeWindows(windowEndMicros, false);
                session.allowSamples(SAMPLES_A_SECOND);
            }
            long start = windowEndMicros;
            if (!book.hasOpenWindow()) {
                start = Math.max(start, micros - timeline.time(micros) % SECOND_MICROS);
                book.startWindow(start);
            }
            windowEndMicros = start + SECOND_MICROS - timeline.time(start) % SECOND_MICROS;
        }
    }

    private void readLanes(long limit) {
        while (lanes.earliest() <= limit) {
            LaneCursor cursor = lanes.top();
            boolean maybeLeg = cursor.kind == Word.FINISH_AND_START && relays.wantsLeg();
            if (!maybeLeg || !relays.read(lanes, actingIn(cursor), limit)) {
                lanes.topMoved(cursor, read(cursor, limit));
            }
        }
    }

    /** Returns whether the lane has another record. */
    private boolean read(LaneCursor cursor, long limit) {
        ThreadState.Acting acting = actingIn(cursor);
        if (cursor.kind >= Word.AUDIT) {
            admissions.audited(cursor, acting.pool, lanes);
            return cursor.next();
        }
        relays.end();
        switch (cursor.kind) {
            case Word.SUBMIT, Word.RESUBMIT, Word.REPEAT -> {
                return readSubmissions(cursor, acting, Math.min(limit, lanes.runnerUp()));
            }
            case Word.ENQUEUED, Word.CLOSED, Word.REJECTED -> {
                return admissions.decided(cursor, acting);
            }
            case Word.START, Word.START_FIRST, Word.FINISH_AND_START -> runs.started(cursor, acting);
            case Word.FINISH -> runs.finished(cursor, acting);
            case Word.HANDLED -> admissions.handled(cursor, acting);
            default -> admissions.removed(cursor, acting);
        }
        return cursor.next();
    }

    /** A thread that submits once is likely to do so again before any other lane has its turn. */
    @NotInlined
    private boolean readSubmissions(LaneCursor cursor, ThreadState.Acting acting, long until) {
        boolean more;
        do {
            if (cursor.kind == Word.SUBMIT && bursts.startsAt(cursor, until)) {
                bursts.read(cursor, acting, until);
                more = cursor.next();
            } else {
                more = admissions.submitted(cursor, acting);
            }
        } while (more && cursor.kind == Word.SUBMIT && cursor.nanos <= until && cursor.contextMemo == acting);
        return more;
    }

    private ThreadState.Acting actingIn(LaneCursor cursor) {
        return cursor.contextMemo instanceof ThreadState.Acting known ? known : findActing(cursor);
    }

    @NotInlined
    private ThreadState.Acting findActing(LaneCursor cursor) {
        // A worker that changed its name and changed it back would be two members with one task.
        relays.end();
        ThreadState.Acting acting =
                ThreadState.of(cursor.thread).acting(book.of(cursor.pool, cursor.nanos / 1000), cursor.threadName);
        cursor.contextMemo = acting;
        return acting;
    }

    private void readEarliestNote() {
        Note note = notes.get(notes.size() - 1);
        if (note instanceof Note.PoolChange change) {
            // The step that takes memory comes while the note can still be read again: no other has a pool's settings.
            book.of(change.pool, note.nanos / 1000);
        }
        notes.remove(notes.size() - 1);
        inNote = true;
        read(note);
        inNote = false;
    }

    private void read(Note note) {
        if (note instanceof Note.WorkerBirth birth) {
            runs.born(birth);
        } else if (note instanceof Note.WorkerFound found) {
            runs.found(found);
        } else if (note instanceof Note.WorkerExit exit) {
            runs.exited(exit);
        } else if (note instanceof Note.PoolChange change) {
            lifecycle.changed(change);
        } else if (note instanceof Note.Said said) {
            announce(new Event.Notice(timeline.next(note.nanos / 1000), null, said.warning, said.text));
        }
    }

    /** Puts the pools that lost events in doubt, before any record from after the loss is read. */
    private void noticeLosses() {
        if (session.lost() + lostElsewhere == lostReported && !session.lostInAnyPool) {
            return;
        }
        long micros = session.now() / 1000;
        for (PoolState pool : book.open()) {
            long lost = pool.probe.tally.lost();
            if (lost != pool.lostSeen || session.lostInAnyPool) {
                pool.lostSeen = lost;
                pool.lostUntilMicros = micros;
                pool.queue.eventsLost();
                pool.window();
                doubted.add(pool);
            }
        }
        session.lostInAnyPool = false;
    }

    /** Once a pool's losses are behind us, takes from its probe what the lost events would have told. */
    private void repair(PoolState pool) {
        List<WorkerProbe> workers = pool.probe.tally.workers();
        pool.window();
        pool.addWorkers(workers.size() - pool.workers);
        int busy = 0;
        for (WorkerProbe probe : workers) {
            WorkerState worker = Runs.known(probe, pool);
            if (worker != null) {
                worker.busy = probe.isRunning();
                worker.running &= worker.busy;
                busy += worker.busy ? 1 : 0;
            }
        }
        pool.addBusy(busy - pool.busy, readMicros);
        output.audit(pool.probe);
        if (pool.seenTerminated) {
            book.close(pool, readMicros);
        }
    }

    private void housekeep() {
        for (Iterator<PoolState> pools = doubted.iterator(); pools.hasNext(); ) {
            PoolState pool = pools.next();
            if (!pool.seenTerminated && pool.probe.isTerminated()) {
                // The probe speaks of the present, so the pool's last records may be still unread.
                pool.seenTerminated = true;
                pool.lostUntilMicros = session.now() / 1000;
            } else if (readMicros > pool.lostUntilMicros) {
                pools.remove();
                repair(pool);
            }
        }
        if (readMicros >= nextSweepMicros && readMicros >= session.now() / 1000 - SECOND_MICROS) {
            nextSweepMicros = readMicros + SWEEP_MICROS;
            book.sweep(readMicros);
            session.trimBuffers();
            long step = timeline.follow(session);
            if (step != 0) {
                String way = step > 0 ? "forward" : "back; times in this run go on as before";
                announce(new Event.Notice(
                        time(), null, false, "the system clock jumped " + Text.duration(Math.abs(step)) + " " + way));
            }
        }
    }
}
