package io.pooltrace.recorder.stream;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.probe.Session;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The wall clock is set while a run goes on. */
class ClockStepTest {
    private static final long SECOND = 1_000_000;

    private final Session session = new Session(true);
    private long setByMillis;
    private final Timeline timeline = new Timeline(session, () -> System.currentTimeMillis() + setByMillis);

    /** How far the timeline is from the wall clock as it was set, that long after the start. */
    private long errorAfter(long micros) {
        timeline.reach(session.startMicros + micros);
        return timeline.time(session.startMicros + micros) - ((session.originMillis + setByMillis) * 1000 + micros);
    }

    @Test
    void aClockThatKeepsGoingIsNoNews() {
        assertThat(timeline.followWallClock()).isNull();
    }

    @Test
    void aStepForwardIsFollowedAtOnce() {
        setByMillis = 3_600_000;
        assertThat(timeline.followWallClock()).contains("forward");
        assertThat(errorAfter(SECOND)).isBetween(-SECOND, SECOND);
    }

    @Test
    void afterAStepBackTimesNeverFallAndComeLevelAgain() {
        setByMillis = -60_000;
        assertThat(timeline.followWallClock()).contains("back", "ahead of it");
        assertThat(timeline.followWallClock()).isNull();
        List<Long> times = new ArrayList<>();
        for (long micros = 0; micros < 620 * SECOND; micros += SECOND / 10) {
            timeline.reach(session.startMicros + micros);
            times.add(timeline.time(session.startMicros + micros + 1));
        }
        assertThat(times).isSorted();
        assertThat(errorAfter(630 * SECOND)).isBetween(-SECOND, SECOND);
    }

    @Test
    void windowsStayAboutASecondLongWhileTimesRunSlower() {
        setByMillis = -60_000;
        timeline.followWallClock();
        long start = timeline.nextSecond(session.startMicros);
        for (int window = 0; window < 100; window++) {
            timeline.reach(start);
            long end = timeline.nextSecond(start);
            assertThat(end - start).isBetween(SECOND, SECOND * 6 / 5);
            start = end;
        }
    }

    @Test
    void aStepBackThatIsUndoneLeavesNoTrace() {
        setByMillis = -60_000;
        timeline.followWallClock();
        setByMillis = 0;
        timeline.followWallClock();
        assertThat(errorAfter(100 * SECOND)).isBetween(-SECOND, SECOND);
    }
}
