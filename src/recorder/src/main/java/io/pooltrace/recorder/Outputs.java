package io.pooltrace.recorder;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.recorder.log.EventLog;
import io.pooltrace.recorder.stream.Output;
import io.pooltrace.recorder.watch.Watchdog;
import io.pooltrace.recording.Burst;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Rejection;
import io.pooltrace.recording.Relay;
import io.pooltrace.recording.Source;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.TaskKind;
import io.pooltrace.recording.store.RecordingWriter;
import io.pooltrace.recording.store.Shares;
import org.jspecify.annotations.Nullable;

/** Hands each event to the recording and the log, and each summary to the recording and the watchdog. */
final class Outputs implements Output {
    private static final long INCIDENT_MARGIN_MICROS = 30_000_000;

    final RecordingWriter recording;
    final Watchdog watchdog;

    private final EventLog log;
    private final QueueAuditor auditor = new QueueAuditor();

    Outputs(RecordingWriter recording, Watchdog watchdog, RecorderConfig config) {
        this.recording = recording;
        this.watchdog = watchdog;
        log = new EventLog(config.log(), recording.folder(), Shares.logBytes(config.maxBytes()));
    }

    @Override
    public void event(Event event) {
        recording.event(event);
        log.event(event);
    }

    @Override
    public void enqueued(
            long time, Source source, long task, long parent, TaskKind kind, @Nullable String trace, int depth) {
        recording.enqueued(time, source, task, parent, kind, trace, depth);
        log.enqueued(time, source, task, parent, kind, trace, depth);
    }

    @Override
    public void enqueued(Burst burst) {
        recording.enqueued(burst);
        log.enqueued(burst);
    }

    @Override
    public void rejected(
            long time,
            Source source,
            long task,
            long parent,
            TaskKind kind,
            @Nullable String trace,
            Rejection rejection) {
        recording.rejected(time, source, task, parent, kind, trace, rejection);
        log.rejected(time, source, task, parent, kind, trace, rejection);
    }

    @Override
    public void started(long time, Source source, long task, TaskKind kind, @Nullable String trace, long waitMicros) {
        recording.started(time, source, task, kind, trace, waitMicros);
        log.started(time, source, task, kind, trace, waitMicros);
    }

    @Override
    public void completed(long time, Source source, long task, TaskKind kind, @Nullable String trace, long runMicros) {
        recording.completed(time, source, task, kind, trace, runMicros);
        log.completed(time, source, task, kind, trace, runMicros);
    }

    @Override
    public void relayed(Relay relay) {
        recording.relayed(relay);
        log.relayed(relay);
    }

    @Override
    public void summary(Summary summary) {
        recording.summary(summary);
        watchdog.recorded(summary);
    }

    @Override
    public void incident(long time) {
        recording.keep(time - INCIDENT_MARGIN_MICROS, time + INCIDENT_MARGIN_MICROS);
    }

    @Override
    public void audit(PoolProbe pool) {
        auditor.request(pool);
    }

    void flush(long time) {
        recording.flush();
        log.flush(time);
    }

    /** The recording goes first, so that a blocked log cannot use up its time. */
    void close(long time, long deadlineNanoTime) {
        auditor.stop();
        flush(time);
        recording.close(deadlineNanoTime);
        log.close(deadlineNanoTime);
    }
}
