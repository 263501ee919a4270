package io.pooltrace.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The lists themselves are checked by {@code JdkClassesIT}. */
class JdkClassesTest {
    private static final List<String> INITIALISED = new ArrayList<>();

    private static final class First {
        static {
            INITIALISED.add("first");
        }
    }

    private static final class Second {
        static {
            INITIALISED.add("second");
        }
    }

    private static boolean prime(long spareBytesBefore, long... spareBytes) {
        return JdkClasses.initialiseWhileThereIsRoom(
                List.of(First.class, Second.class), LongStream.of(spareBytes).iterator()::nextLong, spareBytesBefore);
    }

    @Test
    void primingStopsWhileTheHeapIsFullOrFillingAndGoesOnAfterwards() {
        assertThat(prime(100, -1)).isFalse();
        assertThat(INITIALISED).isEmpty();

        assertThat(prime(100, 90, 40)).isFalse();
        assertThat(INITIALISED).containsExactly("first");

        assertThat(prime(40, 35, 30)).isTrue();
        assertThat(INITIALISED).containsExactly("first", "second");
    }
}
