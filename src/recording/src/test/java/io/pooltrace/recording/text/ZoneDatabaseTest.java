package io.pooltrace.recording.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZoneDatabaseTest {
    private static final Instant END = Instant.parse("2110-01-01T00:00:00Z");

    @Test
    void everyZoneAgreesWithTheJdkOnBothSidesOfEveryChange() {
        for (String id : ZoneId.getAvailableZoneIds()) {
            TimeZone zone = ZoneDatabase.zone(id);
            assertThat(zone).as(id).isInstanceOf(ZoneOffsets.class);
            assertThat(zone.getID()).isEqualTo(id);
            ZoneRules rules = ZoneId.of(id).getRules();
            for (Instant time = Instant.EPOCH; time != null && time.isBefore(END); ) {
                for (Instant side : new Instant[] {time.minusMillis(1), time, time.plusSeconds(2_000_000)}) {
                    assertThat(zone.getOffset(side.toEpochMilli()))
                            .as("%s at %s", id, side)
                            .isEqualTo(rules.getOffset(side).getTotalSeconds() * 1_000);
                }
                ZoneOffsetTransition next = rules.nextTransition(time);
                time = next == null ? null : next.getInstant();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"GMT+8", "GMT-11", "GMT+530", "GMT-0330", "GMT+5:45", "GMT-09:30", "GMT+0"})
    void aFixedOffsetNeedsNothingOfTheJdks(String id) {
        assertThat(ZoneDatabase.zone(id)).isInstanceOf(ZoneOffsets.class);
        assertThat(ZoneDatabase.zone(id).getOffset(0))
                .isEqualTo(TimeZone.getTimeZone(id).getOffset(0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"PST", "GMT+24", "GMT+1:60", "GMT+", "Mars/Olympus", ""})
    void anyOtherIdIsLeftToTheJdk(String id) {
        assertThat(ZoneDatabase.zone(id)).isEqualTo(TimeZone.getTimeZone(id));
    }
}
