package io.pooltrace.recording.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeartbeatTest {
    private final String[] own =
            new String(new Heartbeat().now(), ISO_8859_1).strip().split(" ");
    private final String minuteAgo = String.valueOf(System.currentTimeMillis() - 60_000);

    private static boolean showsLife(String... fields) {
        return Heartbeat.showsLife(String.join(" ", fields));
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

    @ParameterizedTest
    @ValueSource(strings = {"\n", "hello", "now here 1 2", "1 here ../1 2", "99999999999999999999 - - -"})
    void otherTextIsNoSignOfLife(String text) {
        assertThat(Heartbeat.showsLife(text)).isFalse();
    }
}
