package io.pooltrace.recorder.stream;

import io.pooltrace.recording.Task;
import org.jspecify.annotations.Nullable;

/** What is remembered of one submission until it starts. One instance is filled in again and again. */
final class Queued {
    long id;
    long micros;
    int kind;

    /** The slot of the worker that submitted it, or 0. */
    int parentSlot;

    @Nullable
    String trace;

    void set(long newId, long newMicros, int newKind, int newParentSlot, @Nullable String newTrace) {
        id = newId;
        micros = newMicros;
        kind = newKind;
        parentSlot = newParentSlot;
        setTrace(newTrace);
    }

    @SuppressWarnings("ReferenceEquality") // Skipping the store skips the collector's write barrier.
    void setTrace(@Nullable String value) {
        if (trace != value) {
            trace = value;
        }
    }

    /** A record that was published late can seem to start a task before its submission. */
    static long waited(long submitMicros, long startMicros) {
        return Math.max(0, startMicros - submitMicros);
    }

    void setUnknown() {
        set(Task.NONE, 0, 0, 0, null);
    }
}
