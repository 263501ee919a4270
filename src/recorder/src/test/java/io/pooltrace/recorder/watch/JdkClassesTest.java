package io.pooltrace.recorder.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class JdkClassesTest {
    @Test
    void stopsAsTheHeapFillsAndGoesOnWhenThereIsRoom() {
        JdkClasses classes = new JdkClasses();
        AtomicInteger asked = new AtomicInteger();

        assertThat(classes.initialiseWhile(() -> asked.incrementAndGet() < 3)).isFalse();
        assertThat(asked).hasValue(3);
        assertThat(classes.initialiseWhile(() -> true)).isTrue();
        assertThat(classes.initialiseWhile(() -> false)).isTrue();
    }
}
