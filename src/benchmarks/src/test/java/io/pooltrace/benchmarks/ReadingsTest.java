package io.pooltrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ReadingsTest {
    @Test
    void anOutlierMovesNeitherTheMedianNorTheQuartiles() {
        assertThat(new Readings(4, 9000, 1, 3, 2).spread(1)).isEqualTo("3.0 (2.0 to 4.0)");
        assertThat(new Readings(1234.4).spread(0)).isEqualTo("1,234");
    }

    @Test
    void pairingByRoundCancelsASlowSpell() {
        Readings stock = new Readings(100, 900, 110);
        Readings ours = new Readings(110, 930, 130).minus(stock);
        Readings peer = new Readings(120, 960, 150).minus(stock);
        assertThat(ours.over(peer).spread(2)).isEqualTo("0.50 (0.50 to 0.50)");
        assertThatThrownBy(() -> stock.minus(new Readings(1))).hasMessage("3 rounds cannot be paired with 1");
    }

    @Test
    void threadsThatEndedAreNotLostFromTheCpuTime() {
        CpuClock.Reading before = new CpuClock.Reading(0, Map.of("1", 5L), 0);
        assertThat(new CpuClock.Reading(10_000_000, Map.of("1", 8L, "2", 4L), 0).since(before))
                .isEqualTo(7);
        assertThat(new CpuClock.Reading(90_000_000, Map.of("1", 8L), 0).since(before))
                .isEqualTo(90_000_000);
    }
}
