package io.pooltrace.recording.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeartbeatTest {
    private static final File FILE = new File("pom.xml");

    private final String[] own = new Heartbeat(FILE).now().strip().split(" ");
    private final String minuteAgo = String.valueOf(System.currentTimeMillis() - 60_000);

    private static boolean showsLife(String... fields) {
        return Heartbeat.showsLife(String.join(" ", fields), FILE, true);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void inTheSamePlaceOnlyTheProcessCounts() {
        assertThat(showsLife(minuteAgo, own[1], own[2], own[3])).as("paused").isTrue();
        assertThat(showsLife(own[0], own[1], own[2], "1" + own[3]))
                .as("its PID reused")
                .isFalse();
        assertThat(showsLife(own[0], own[1], "99999999", own[3]))
                .as("killed just now")
                .isFalse();
    }

    @Test
    void elsewhereOnlyTheTimeCounts() {
        assertThat(showsLife(own[0], "another-container", "99999999", "5")).isTrue();
        assertThat(showsLife(minuteAgo, "another-container", own[2], own[3])).isFalse();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aCleanerThatMayNotTryLocksSparesAnIdleRunAndSeesItsEnd(@TempDir Path dir) throws IOException {
        RunFolder folder = new RunFolder(dir, Samples.info(Samples.START));
        folder.create();
        // A copy stands for another process's run, since our own is known without a look at its file.
        Path copy = Files.createDirectory(dir.resolve("copy"));
        Path original = folder.file(RunLock.NAME).toPath();
        try (RunLock lock = RunLock.open(folder, () -> true)) {
            lock.renew();
            Files.copy(original, copy.resolve(RunLock.NAME));
        }
        assertThat(RunLock.isHeld(copy.toFile(), false)).isTrue();
        assertThat(RunLock.isHeld(copy.toFile(), true))
                .as("nobody locks the copy")
                .isFalse();
        assertThat(RunLock.isHeld(folder.file(), false)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "hello", "now here 1 2", "1 here ../1 2", "99999999999999999999 - - -"})
    void otherTextIsNoSignOfLife(String text) {
        assertThat(Heartbeat.showsLife(text, FILE, true)).isFalse();
    }
}
