package io.pooltrace.recorder.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuQuotaTest {
    private static final CpuQuota.Reading THROTTLED = new CpuQuota.Reading(40, 7, 350_000);

    @TempDir
    Path root;

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
    }

    @Test
    void versionTwoUsesTheNearestGroupWithAQuota() throws IOException {
        write("proc/self/cgroup", "0::/pod/app\n");
        write("sys/fs/cgroup/pod/app/cpu.stat", "usage_usec 5\nnr_periods 0\nnr_throttled 0\nthrottled_usec 0\n");
        write("sys/fs/cgroup/pod/cpu.stat", "usage_usec 5\nnr_periods 40\nnr_throttled 7\nthrottled_usec 350000\n");

        assertThat(CpuQuota.find(root)).extracting(CpuQuota::read).isEqualTo(THROTTLED);
    }

    @Test
    void versionOneInAContainerIsMountedAtTheTopAndCountsNanoseconds() throws IOException {
        write("proc/self/cgroup", "5:cpuset:/docker/a1\n4:cpu,cpuacct:/docker/a1\n0::/\n");
        write("sys/fs/cgroup/cpu/cpu.stat", "nr_periods 40\nnr_throttled 7\nthrottled_time 350000000\n");

        assertThat(CpuQuota.find(root)).extracting(CpuQuota::read).isEqualTo(THROTTLED);
    }

    @Test
    void missingOrForeignFilesMeanNoQuota() throws IOException {
        assertThat(CpuQuota.find(root)).isNull();
        write("proc/self/cgroup", "nonsense\n0::/../..\n");
        write("sys/fs/cgroup/cpu.stat", "nr_periods many\n\n");
        assertThat(CpuQuota.find(root)).isNull();
    }
}
