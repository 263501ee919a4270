package io.pooltrace.recorder.stream;

import io.pooltrace.recording.EventSink;
import io.pooltrace.recording.Summary;

/** Where events and summaries go. */
public interface Output extends EventSink {
    /** Until {@link #endSlice} events come thread by thread. Returns about how many a slice should hold. */
    int beginSlice();

    void endSlice();

    void summary(Summary summary);

    /** Trouble began at {@code time}, so the detail around it should outlive rotation. */
    void incident(long time);
}
