package io.pooltrace.recorder.watch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BackOffTest {
    private static final long SECOND_NANOS = 1_000_000_000;

    @Test
    void costlyLooksTakeOnePercentOfTheTimeAndLeaveRoomForADeadlock() {
        Budget budget = new Budget();
        long start = System.nanoTime();
        long spent = 0;
        for (int second = 1; second <= 3600; second++) {
            long now = start + second * SECOND_NANOS;
            if (budget.allowsAt(now, false)) {
                budget.spend(SECOND_NANOS / 10);
                spent += SECOND_NANOS / 10;
            }
            assertThat(budget.allowsAt(now, true)).isTrue();
        }
        assertThat(spent).isBetween(36 * SECOND_NANOS, 39 * SECOND_NANOS);
    }

    @Test
    void whatDoesNotChangeIsRepeatedEverMoreRarely() {
        Pace pace = new Pace();
        int inFirstFive = 0;
        int inADay = 0;
        for (int second = 0; second < 24 * 3600; second++) {
            long time = (1_800_000_000L + second) * Pace.SECOND;
            if (pace.isDue(time, 10 * Pace.MINUTE)) {
                pace.done(time);
                inFirstFive += second < 5 ? 1 : 0;
                inADay++;
            }
        }
        assertThat(inFirstFive).isEqualTo(5);
        assertThat(inADay).isBetween(144, 170);
    }
}
