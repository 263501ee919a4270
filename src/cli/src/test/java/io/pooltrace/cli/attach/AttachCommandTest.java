package io.pooltrace.cli.attach;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AttachCommandTest {
    @Test
    void aNameThatPoolsShareIsListedOnce() {
        assertThat(AttachCommand.listed(List.of("pool", "mail", "pool"), 3)).isEqualTo("mail, pool");
        assertThat(AttachCommand.listed(List.of("pool", "pool"), 38)).isEqualTo("pool and more");
    }
}
