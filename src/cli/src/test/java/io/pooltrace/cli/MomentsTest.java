package io.pooltrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MomentsTest {
    private static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

    private final Moments overnight = new Moments(ZONE, at("03-01T22:00"), at("03-02T11:00"), at("03-03T09:00"));

    private static long at(String local) {
        return ChronoUnit.MICROS.between(
                Instant.EPOCH, LocalDateTime.parse("2027-" + local).atZone(ZONE).toInstant());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5m                                        | 03-02T10:55
            -5M                                       | 03-02T10:55
            5 minutes ago                             | 03-02T10:55
            now-1h30m                                 | 03-02T09:30
            1.5h                                      | 03-02T09:30
            PT90S                                     | 03-02T10:58:30
            +10s                                      | 03-01T22:00:10
            now                                       | 03-03T09:00
            10:15                                     | 03-02T10:15
            9:05:01,25                                | 03-02T09:05:01.250
            23:30                                     | 03-01T23:30
            11 PM                                     | 03-01T23:00
            12:10am                                   | 03-02T00:10
            21:00                                     | 03-01T21:00
            11:30                                     | 03-02T11:30
            02:15Z                                    | 03-02T10:15
            2027-03-02                                | 03-02T00:00
            2027/3/2 10:15                            | 03-02T10:15
            yesterday 10:15                           | 03-02T10:15
            2027-03-02T10:15:01.204+08:00             | 03-02T10:15:01.204
            2027-03-02 02:15:01 UTC                   | 03-02T10:15:01
            2027-03-02T03:15:01+0100                  | 03-02T10:15:01
            2027-03-02T10:15+08:00[Asia/Shanghai]     | 03-02T10:15
            1803953700                                | 03-02T10:15
            """)
    void readsTimesAsPeopleTypeThem(String typed, String expected) {
        assertThat(overnight.since(" " + typed + " ")).isEqualTo(at(expected));
    }

    @Test
    void anUpperBoundIncludesTheDayOrTheMillisecondThatItNames() {
        assertThat(overnight.until("2027-03-01", Long.MIN_VALUE)).isEqualTo(at("03-02T00:00") - 1);
        assertThat(overnight.until("10:15:01.204", Long.MIN_VALUE)).isEqualTo(at("03-02T10:15:01.205") - 1);
    }

    @Test
    void inALongRunBothBoundsFallOnOneOccasion() {
        Moments week = new Moments(ZONE, at("03-01T00:00"), at("03-08T10:30"), at("03-08T10:30"));
        assertThat(week.until("11:00", week.since("10:00"))).isEqualTo(at("03-08T11:00"));
        assertThat(week.until("00:10", week.since("23:50"))).isEqualTo(at("03-08T00:10"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "soon", "5 parsecs", "25:00", "2027-02-30", "03/02/2027", "t"})
    void refusesTheRestByName(String typed) {
        assertThatThrownBy(() -> overnight.since(typed))
                .isInstanceOf(BadInput.class)
                .hasMessageStartingWith("--since: cannot read '" + typed + "' as a time");
    }
}
