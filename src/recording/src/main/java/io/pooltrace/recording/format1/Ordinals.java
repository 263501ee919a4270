package io.pooltrace.recording.format1;

import io.pooltrace.capture.model.ExitReason;
import io.pooltrace.capture.model.Fate;
import io.pooltrace.capture.model.Outcome;
import io.pooltrace.capture.model.RejectReason;
import io.pooltrace.capture.model.Removal;
import io.pooltrace.capture.model.SpawnReason;
import io.pooltrace.recording.Counter;
import io.pooltrace.recording.EventType;
import io.pooltrace.recording.Evidence.WaitKind;
import io.pooltrace.recording.Summary.Ending;
import io.pooltrace.recording.store.RunState;
import java.util.List;

/** Format 1 wrote ordinals. These are the enums in the order that they had then. */
final class Ordinals {
    static final List<EventType> EVENT_TYPES = List.of(
            EventType.CORE_THREAD_CREATED,
            EventType.TASK_ENQUEUED,
            EventType.NON_CORE_THREAD_CREATED,
            EventType.TASK_REJECTED,
            EventType.IDLE_WORKER_EXITED,
            EventType.WORKER_EXITED,
            EventType.TASK_STARTED,
            EventType.TASK_FINISHED,
            EventType.TASK_REMOVED,
            EventType.POOL_CREATED,
            EventType.POOL_RESIZED,
            EventType.POOL_SHUTDOWN,
            EventType.POOL_TERMINATED,
            EventType.EVENTS_LOST,
            EventType.NOTICE);

    static final List<Counter> COUNTERS = List.of(
            Counter.SUBMITTED,
            Counter.ENQUEUED,
            Counter.REJECTED,
            Counter.CORE_THREADS_CREATED,
            Counter.NON_CORE_THREADS_CREATED,
            Counter.IDLE_EXITS,
            Counter.OTHER_EXITS,
            Counter.COMPLETED,
            Counter.FAILED,
            Counter.LOST,
            Counter.CANCELLED,
            Counter.UNKNOWN_WAITS,
            Counter.REMOVED,
            Counter.DRAINED,
            Counter.LEFT_UNSEEN,
            Counter.REJECTED_AFTER_SHUTDOWN,
            Counter.REJECTED_NO_THREAD,
            Counter.REJECTED_WHILE_IDLE,
            Counter.REJECTED_WHILE_FINISHING,
            Counter.REQUEUED,
            Counter.DISCARDED,
            Counter.DISCARDED_FUTURES,
            Counter.HANDED_OVER,
            Counter.RAN_ON_CALLER,
            Counter.POOLS_CREATED,
            Counter.POOLS_SHUT_DOWN,
            Counter.POOLS_COLLECTED);

    static final List<SpawnReason> SPAWN_REASONS = List.of(
            SpawnReason.BELOW_CORE,
            SpawnReason.QUEUE_FULL,
            SpawnReason.NO_WORKER_LEFT,
            SpawnReason.REPLACEMENT,
            SpawnReason.PRESTART);

    static final List<ExitReason> EXIT_REASONS =
            List.of(ExitReason.IDLE, ExitReason.SHUTDOWN, ExitReason.EXCEPTION, ExitReason.RESIZE, ExitReason.RENEWED);

    static final List<Outcome> OUTCOMES =
            List.of(Outcome.COMPLETED, Outcome.THREW, Outcome.FAILED_IN_FUTURE, Outcome.CANCELLED);

    static final List<Removal> REMOVALS = List.of(Removal.REMOVED, Removal.DISCARDED, Removal.DRAINED);

    static final List<RejectReason> REJECT_REASONS =
            List.of(RejectReason.FULL, RejectReason.SHUT_DOWN, RejectReason.NO_THREAD);

    static final List<Fate> FATES = List.of(
            Fate.THROWN, Fate.DISCARDED, Fate.RAN_ON_CALLER, Fate.RESUBMITTED, Fate.CANCELLED, Fate.HANDED_OVER);

    static final List<WaitKind> WAIT_KINDS = List.of(
            WaitKind.NONE,
            WaitKind.IO,
            WaitKind.SLEEP,
            WaitKind.LOCK,
            WaitKind.FUTURE,
            WaitKind.LATCH,
            WaitKind.QUEUE,
            WaitKind.OTHER);

    static final List<Thread.State> THREAD_STATES = List.of(
            Thread.State.NEW,
            Thread.State.RUNNABLE,
            Thread.State.BLOCKED,
            Thread.State.WAITING,
            Thread.State.TIMED_WAITING,
            Thread.State.TERMINATED);

    static final List<Ending> ENDINGS = List.of(Ending.EXITED, Ending.DETACHED);

    static final List<RunState> RUN_STATES =
            List.of(RunState.LIVE, RunState.EXITED, RunState.DETACHED, RunState.ABRUPT);

    private Ordinals() {}
}
