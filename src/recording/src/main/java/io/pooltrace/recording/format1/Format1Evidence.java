package io.pooltrace.recording.format1;

import static io.pooltrace.recording.format1.Format1Summaries.readList;

import io.pooltrace.recording.Evidence;
import io.pooltrace.recording.Evidence.AbandonedWaiters;
import io.pooltrace.recording.Evidence.AfterMain;
import io.pooltrace.recording.Evidence.Awaited;
import io.pooltrace.recording.Evidence.CancelledTasks;
import io.pooltrace.recording.Evidence.FutureFailures;
import io.pooltrace.recording.Evidence.JvmLoad;
import io.pooltrace.recording.Evidence.LingeringPool;
import io.pooltrace.recording.Evidence.Wait;
import io.pooltrace.recording.Evidence.WorkerGroup;
import io.pooltrace.recording.Evidence.WorkerSample;
import io.pooltrace.recording.store.DamageException;

/** Reads evidence. */
final class Format1Evidence {
    private static final int WORKERS = 0;
    private static final int FAILURES = 1;
    private static final int CANCELLED = 2;
    private static final int ABANDONED = 3;
    private static final int AFTER_MAIN = 4;
    private static final int JVM_LOAD = 5;

    private Format1Evidence() {}

    static Evidence read(Format1Fields in) throws DamageException {
        long time = in.time();
        return switch (in.numberUpTo(JVM_LOAD, "evidence")) {
            case WORKERS -> readSample(in, time);
            case FAILURES -> readFailures(in, time);
            case CANCELLED ->
                new CancelledTasks(time, in.pool(), in.signedInt(), in.signedInt(), in.signedInt(), in.text());
            case ABANDONED -> readWaiters(in, time);
            case AFTER_MAIN ->
                new AfterMain(
                        time - in.signedAmount(),
                        time,
                        readList(in, () -> new LingeringPool(in.pool(), in.signedInt(), in.signedInt(), in.flag())),
                        readList(in, in::text));
            default ->
                new JvmLoad(
                        time - in.signedAmount(),
                        time,
                        in.signedAmount(),
                        in.signedAmount(),
                        in.signedAmount(),
                        in.signedInt(),
                        in.signedAmount(),
                        in.signedAmount(),
                        in.signedAmount());
        };
    }

    private static WorkerSample readSample(Format1Fields in, long time) throws DamageException {
        return new WorkerSample(
                time - in.signedAmount(),
                time,
                in.pool(),
                in.signedInt(),
                in.signedInt(),
                in.signedInt(),
                readList(in, () -> readGroup(in)));
    }

    private static WorkerGroup readGroup(Format1Fields in) throws DamageException {
        return new WorkerGroup(
                in.signedInt(),
                in.optionalText(),
                readList(in, in::text),
                in.text(),
                in.signedAmount(),
                in.kind(),
                in.signedAmount(),
                in.signedAmount(),
                in.signedAmount(),
                in.signedInt(),
                in.oneOf(Ordinals.THREAD_STATES),
                readWait(in));
    }

    private static Wait readWait(Format1Fields in) throws DamageException {
        return new Wait(
                in.oneOf(Ordinals.WAIT_KINDS),
                in.flag(),
                in.optionalText(),
                in.optionalText(),
                in.optionalText(),
                in.flag() ? new Awaited(in.pool(), in.flag(), in.flag(), in.text()) : null);
    }

    private static FutureFailures readFailures(Format1Fields in, long time) throws DamageException {
        return new FutureFailures(
                time,
                in.signedInt(),
                in.pool(),
                in.text(),
                in.text(),
                in.optionalText(),
                in.optionalText(),
                readList(in, in::text),
                in.flag(),
                time - in.signedAmount(),
                time - in.signedAmount(),
                in.signedAmount(),
                in.signedAmount(),
                in.signedAmount(),
                in.signedAmount(),
                in.signedAmount());
    }

    private static AbandonedWaiters readWaiters(Format1Fields in, long time) throws DamageException {
        return new AbandonedWaiters(
                time - in.signedAmount(),
                time,
                in.pool(),
                in.flag(),
                in.signedInt(),
                in.text(),
                in.text(),
                in.flag(),
                in.optionalText(),
                readList(in, in::text));
    }
}
