package io.pooltrace.recorder.watch;

import io.pooltrace.recording.store.Proc;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads how often the kernel has stopped this process's control group for using up its CPU quota. */
final class CpuQuota {
    /** Totals since the group was made. */
    record Reading(long periods, long throttledPeriods, long throttledMicros) {
        static final Reading NONE = new Reading(0, 0, 0);
    }

    private final Path stat;

    private CpuQuota(Path stat) {
        this.stat = stat;
    }

    /** The quota of the nearest group that has one, or null. {@code root} stands for the file system's. */
    static @Nullable CpuQuota find(Path root) {
        Path mounts = root.resolve("sys/fs/cgroup");
        for (String line : linesOf(root.resolve("proc/self/cgroup"))) {
            // Version 2 has the one line "0::/path"; version 1 has "4:cpu,cpuacct:/path" among others.
            String[] parts = line.split(":", 3);
            if (parts.length < 3 || !(parts[1].isEmpty() || ("," + parts[1] + ",").contains(",cpu,"))) {
                continue;
            }
            Path mount = parts[1].isEmpty() ? mounts : mounts.resolve("cpu");
            // A container is often told its path on the host, while its own group is mounted at the top.
            Path group = Path.of(mount + parts[2]).normalize();
            for (group = group.startsWith(mount) ? group : mount; group != null && group.startsWith(mount); ) {
                CpuQuota quota = new CpuQuota(group.resolve("cpu.stat"));
                if (quota.read().periods() > 0) {
                    return quota;
                }
                group = group.getParent();
            }
        }
        return null;
    }

    Reading read() {
        long periods = 0;
        long throttled = 0;
        long micros = 0;
        try {
            for (String line : linesOf(stat)) {
                String value = line.substring(line.indexOf(' ') + 1);
                switch (line.substring(0, line.length() - value.length())) {
                    case "nr_periods " -> periods = Long.parseLong(value);
                    case "nr_throttled " -> throttled = Long.parseLong(value);
                    case "throttled_usec " -> micros = Long.parseLong(value);
                    case "throttled_time " -> micros = Long.parseLong(value) / 1000;
                    default -> {}
                }
            }
        } catch (NumberFormatException foreign) {
            return Reading.NONE;
        }
        return new Reading(periods, throttled, micros);
    }

    private static String[] linesOf(Path file) {
        return Proc.read(file.toFile()).split("\n");
    }
}
