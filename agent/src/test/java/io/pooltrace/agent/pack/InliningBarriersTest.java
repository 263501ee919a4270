package io.pooltrace.agent.pack;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.base.NotInlined;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InliningBarriersTest {
    static final class Marked implements IntUnaryOperator {
        @Override
        @NotInlined
        public int applyAsInt(int divisor) {
            try {
                return divisor < 0 ? 0 : 12 / divisor;
            } catch (ArithmeticException byZero) {
                return -1;
            }
        }
    }

    @Test
    void aMarkedMethodGrowsTooLongToInlineAndStillWorks() throws Exception {
        byte[] padded = InliningBarriers.addTo(classFile(Marked.class));
        assertThat(padded.length - classFile(Marked.class).length).isGreaterThan(325);

        IntUnaryOperator verified = (IntUnaryOperator) MethodHandles.lookup()
                .defineHiddenClass(padded, true)
                .lookupClass()
                .getDeclaredConstructor()
                .newInstance();
        assertThat(IntStream.of(-5, 0, 4).map(verified)).containsExactly(0, -1, 3);
    }

    @Test
    void otherMethodsDoNotGrow() throws IOException {
        byte[] plain = classFile(BootBundles.class);
        assertThat(InliningBarriers.addTo(plain)).hasSizeLessThanOrEqualTo(plain.length);
    }

    private static byte[] classFile(Class<?> type) throws IOException {
        try (InputStream in = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return in.readAllBytes();
        }
    }
}
