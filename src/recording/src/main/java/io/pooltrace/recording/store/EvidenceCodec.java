package io.pooltrace.recording.store;

import static io.pooltrace.recording.store.SummaryCodec.readList;

import io.pooltrace.recording.Evidence;
import io.pooltrace.recording.Evidence.AbandonedWaiters;
import io.pooltrace.recording.Evidence.AfterMain;
import io.pooltrace.recording.Evidence.Awaited;
import io.pooltrace.recording.Evidence.CancelledTasks;
import io.pooltrace.recording.Evidence.FutureFailures;
import io.pooltrace.recording.Evidence.JvmLoad;
import io.pooltrace.recording.Evidence.LingeringPool;
import io.pooltrace.recording.Evidence.Wait;
import io.pooltrace.recording.Evidence.WaitKind;
import io.pooltrace.recording.Evidence.WorkerGroup;
import io.pooltrace.recording.Evidence.WorkerSample;
import java.util.List;

/** Writes and reads evidence. Each frame is spelled out once, so a stack that comes again takes a byte or two a frame. */
final class EvidenceCodec {
    private static final int WORKERS = 0;
    private static final int FAILURES = 1;
    private static final int CANCELLED = 2;
    private static final int ABANDONED = 3;
    private static final int AFTER_MAIN = 4;
    private static final int JVM_LOAD = 5;

    private EvidenceCodec() {}

    static void write(FieldWriter out, Evidence evidence) {
        out.time(evidence.time());
        if (evidence instanceof WorkerSample sample) {
            out.number(WORKERS);
            writeSample(out, sample);
        } else if (evidence instanceof FutureFailures failures) {
            out.number(FAILURES);
            writeFailures(out, failures);
        } else if (evidence instanceof CancelledTasks tasks) {
            out.number(CANCELLED);
            out.pool(tasks.pool());
            writeSigned(out, tasks.depth(), tasks.inspected(), tasks.cancelled());
            out.text(tasks.type());
        } else if (evidence instanceof AbandonedWaiters waiters) {
            out.number(ABANDONED);
            writeWaiters(out, waiters);
        } else if (evidence instanceof AfterMain after) {
            out.number(AFTER_MAIN);
            writeAfterMain(out, after);
        } else if (evidence instanceof JvmLoad load) {
            out.number(JVM_LOAD);
            writeSigned(out, load.time() - load.start(), load.gcPauses(), load.gcPauseMicros(), load.cpuMicros());
            writeSigned(out, load.processors(), load.periods(), load.throttledPeriods(), load.throttledMicros());
        }
    }

    static Evidence read(FieldReader in) throws DamageException {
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

    private static void writeSample(FieldWriter out, WorkerSample sample) {
        out.signedAmount(sample.time() - sample.since());
        out.pool(sample.pool());
        writeSigned(out, sample.workers(), sample.idle(), sample.depth());
        out.number(sample.groups().size());
        for (WorkerGroup group : sample.groups()) {
            out.signedAmount(group.workers());
            out.text(group.frame());
            writeTexts(out, group.stack());
            out.text(group.thread());
            out.signedAmount(group.task());
            out.kind(group.kind());
            writeSigned(out, group.shortestMicros(), group.longestMicros(), group.stillMicros(), group.cpuPercent());
            out.choice(group.state());
            writeWait(out, group.waits());
        }
    }

    private static WorkerSample readSample(FieldReader in, long time) throws DamageException {
        return new WorkerSample(
                time - in.signedAmount(),
                time,
                in.pool(),
                in.signedInt(),
                in.signedInt(),
                in.signedInt(),
                readList(in, () -> readGroup(in)));
    }

    private static WorkerGroup readGroup(FieldReader in) throws DamageException {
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
                in.oneOf(Thread.State.values()),
                readWait(in));
    }

    private static void writeWait(FieldWriter out, Wait wait) {
        out.choice(wait.kind());
        out.flag(wait.timed());
        out.text(wait.on());
        out.text(wait.owner());
        out.text(wait.ownerFrame());
        Awaited awaited = wait.awaited();
        out.flag(awaited != null);
        if (awaited != null) {
            out.pool(awaited.pool());
            out.flag(awaited.queued());
            out.flag(awaited.certain());
            out.text(awaited.type());
        }
    }

    private static Wait readWait(FieldReader in) throws DamageException {
        return new Wait(
                in.oneOf(WaitKind.values()),
                in.flag(),
                in.optionalText(),
                in.optionalText(),
                in.optionalText(),
                in.flag() ? new Awaited(in.pool(), in.flag(), in.flag(), in.text()) : null);
    }

    private static void writeFailures(FieldWriter out, FutureFailures failures) {
        out.signedAmount(failures.id());
        out.pool(failures.pool());
        out.text(failures.type());
        out.text(failures.exception());
        out.text(failures.message());
        out.text(failures.frame());
        writeTexts(out, failures.stack());
        out.flag(failures.periodic());
        writeSigned(out, failures.time() - failures.first(), failures.time() - failures.last(), failures.count());
        writeSigned(out, failures.read(), failures.collectedUnread(), failures.overdue(), failures.unreadAtExit());
    }

    private static FutureFailures readFailures(FieldReader in, long time) throws DamageException {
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

    private static void writeWaiters(FieldWriter out, AbandonedWaiters waiters) {
        out.signedAmount(waiters.time() - waiters.since());
        out.pool(waiters.pool());
        out.flag(waiters.drained());
        out.signedAmount(waiters.threads());
        out.text(waiters.type());
        out.text(waiters.thread());
        out.flag(waiters.timed());
        out.text(waiters.frame());
        writeTexts(out, waiters.stack());
    }

    private static AbandonedWaiters readWaiters(FieldReader in, long time) throws DamageException {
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

    private static void writeAfterMain(FieldWriter out, AfterMain after) {
        out.signedAmount(after.time() - after.since());
        out.number(after.pools().size());
        for (LingeringPool pool : after.pools()) {
            out.pool(pool.pool());
            writeSigned(out, pool.workers(), pool.pending());
            out.flag(pool.timesOut());
        }
        writeTexts(out, after.otherThreads());
    }

    private static void writeTexts(FieldWriter out, List<String> texts) {
        out.number(texts.size());
        for (String text : texts) {
            out.text(text);
        }
    }

    private static void writeSigned(FieldWriter out, long... amounts) {
        for (long amount : amounts) {
            out.signedAmount(amount);
        }
    }
}
