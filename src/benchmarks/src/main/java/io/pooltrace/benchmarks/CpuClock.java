package io.pooltrace.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Another process's CPU time: that of all its threads, the collector's and the compilers' too. It is read from outside,
 * so reading costs the process nothing.
 *
 * <p>The total for a process comes in ticks of 10 ms. Linux also gives nanoseconds for each thread, but only while the
 * thread lives. So the sum over threads is used, unless the ticks prove it too small.
 */
final class CpuClock {
    /** User and system time are each rounded down to a tick. */
    private static final long TICK_ERROR_NANOS = 20_000_000;

    private static final long QUIET_SPELL_NANOS = 40_000_000;
    private static final double QUIET_SHARE = 0.05;
    private static final int MOST_SPELLS = 250;

    /** @param compilingNanos the part that the JIT compilers took, or 0 where that cannot be told */
    record Reading(long tickedNanos, Map<String, Long> threadNanos, long compilingNanos) {
        long since(Reading earlier) {
            long ticked = tickedNanos - earlier.tickedNanos;
            if (threadNanos.isEmpty()) {
                return ticked;
            }
            long summed = threadNanos.entrySet().stream()
                    .mapToLong(thread -> thread.getValue() - earlier.threadNanos.getOrDefault(thread.getKey(), 0L))
                    .sum();
            return summed < ticked - TICK_ERROR_NANOS ? ticked : summed;
        }
    }

    private final ProcessHandle process;

    CpuClock(ProcessHandle process) {
        this.process = process;
    }

    Reading read() {
        Map<String, Long> threadNanos = new HashMap<>();
        long compilingNanos = 0;
        File[] threads = new File("/proc/" + process.pid() + "/task").listFiles();
        for (File thread : threads == null ? new File[0] : threads) {
            try {
                String statistics = Files.readString(thread.toPath().resolve("schedstat"));
                long nanos = Long.parseLong(statistics.split(" ")[0]);
                threadNanos.put(thread.getName(), nanos);
                if (Files.readString(thread.toPath().resolve("comm")).startsWith(" Compiler", 2)) {
                    compilingNanos += nanos;
                }
            } catch (IOException ignored) {
                // The thread has just ended, or this kernel keeps no such file.
            }
        }
        Duration ticked = process.info().totalCpuDuration().orElseThrow(() -> new RunFailed("the JVM has ended"));
        return new Reading(ticked.toNanos(), threadNanos, compilingNanos);
    }

    /** Waits until its backlog of compiling and recording is done, so that this does not slow whoever runs next. */
    void awaitQuiet() {
        Reading before = read();
        for (int spell = 0; spell < MOST_SPELLS; spell++) {
            Bench.pause(Duration.ofNanos(QUIET_SPELL_NANOS));
            Reading after = read();
            if (after.since(before) < QUIET_SPELL_NANOS * QUIET_SHARE) {
                return;
            }
            before = after;
        }
        throw new RunFailed("it stays busy with no work to do");
    }
}
