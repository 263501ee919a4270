package io.pooltrace.recorder.stream;

import io.pooltrace.capture.PoolProbe;
import io.pooltrace.recording.Gauges;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Settings;
import io.pooltrace.recording.Task;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pool that has work, as of the last record read, for the watchdog's thread.
 *
 * @param workers all that have not exited, with or without a task
 */
public record BusyPool(PoolProbe probe, PoolInfo info, Settings settings, Gauges gauges, List<Worker> workers) {
    /** {@code task} is null between tasks, and for one that began before tracing did. */
    public record Worker(Thread thread, @Nullable Task task, long runningMicros) {}
}
