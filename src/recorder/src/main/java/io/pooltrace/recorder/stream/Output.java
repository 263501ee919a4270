package io.pooltrace.recorder.stream;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.Summary;

/** Where events and summaries go. */
public interface Output extends EventSink {
    void summary(Summary summary);

    /** Trouble began at {@code time}, so the detail around it should outlive rotation. */
    void incident(long time);

    /** Asks for {@link Submissions#audit} on another thread, since a queue's own code may block. */
    void audit(PoolProbe pool);
}
