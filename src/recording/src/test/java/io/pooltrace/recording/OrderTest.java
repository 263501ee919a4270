package io.pooltrace.recording;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 1000})
    void sortsAsTheJdkDoesAndKeepsTiesInTheirOrder(int size) {
        List<Integer> numbers =
                new ArrayList<>(new Random(size).ints(size, 0, 500).boxed().toList());
        Comparator<Integer> byLastDigit = Comparator.comparingInt(number -> number % 10);
        List<Integer> expected = numbers.stream().sorted(byLastDigit).toList();

        Order.sort(numbers, byLastDigit);

        assertThat(numbers).isEqualTo(expected);
    }
}
