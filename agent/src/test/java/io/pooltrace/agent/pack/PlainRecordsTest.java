package io.pooltrace.agent.pack;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlainRecordsTest {
    public record Mixed(
            boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, int[] array) {}

    @Test
    void equalsAndHashCodeAgreeWithTheJdks() throws Exception {
        Object[] usual = {true, (byte) 1, 'c', (short) 2, 3, 4L, 0f, Double.NaN, "text", new int[0]};
        Object[] other = {false, (byte) -1, 'd', (short) -2, -3, 4L << 32, -0f, 1d, null, new int[0]};
        List<Object[]> rows = new ArrayList<>(List.of(usual, other));
        for (int i = 0; i < usual.length; i++) {
            Object[] row = usual.clone();
            row[i] = other[i];
            rows.add(row);
        }
        Class<?> plain = rewritten();

        for (Object[] one : rows) {
            assertThat(build(plain, one)).hasSameHashCodeAs(build(Mixed.class, one));
            assertThat(build(plain, one).equals(null)).isFalse();
            assertThat(build(plain, one).equals("text")).isFalse();
            for (Object[] two : rows) {
                assertThat(build(plain, one).equals(build(plain, two)))
                        .isEqualTo(build(Mixed.class, one).equals(build(Mixed.class, two)))
                        .isEqualTo(one == two);
            }
        }
    }

    private static Object build(Class<?> type, Object[] components) throws ReflectiveOperationException {
        return type.getConstructors()[0].newInstance(components);
    }

    private static Class<?> rewritten() throws Exception {
        try (InputStream file = Mixed.class.getResourceAsStream("PlainRecordsTest$Mixed.class")) {
            byte[] bytes = PlainRecords.rewrite(file.readAllBytes());
            return new ClassLoader(null) {
                Class<?> define() {
                    return defineClass(null, bytes, 0, bytes.length);
                }
            }.define();
        }
    }
}
