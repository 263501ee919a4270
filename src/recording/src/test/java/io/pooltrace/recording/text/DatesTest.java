package io.pooltrace.recording.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class DatesTest {
    @Test
    void everyDayOfFiveCenturiesAgreesWithTheJdk() {
        for (LocalDate date = LocalDate.of(1899, 1, 1); date.getYear() <= 2401; date = date.plusDays(1)) {
            long day = date.toEpochDay();
            assertThat(Dates.dateAndTime(day * Dates.SECONDS_A_DAY + 86_399)).isEqualTo(date + "T23:59:59");
            assertThat(Dates.weekday(day)).isEqualTo(date.getDayOfWeek().getValue());
        }
    }
}
