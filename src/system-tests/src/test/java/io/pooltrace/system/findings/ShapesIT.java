package io.pooltrace.system.findings;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.shop.findings.AfterMain;
import com.shop.findings.LookAlikes;
import com.shop.findings.Triggers;
import io.pooltrace.system.harness.App;
import io.pooltrace.system.harness.InBothModes;
import io.pooltrace.system.harness.Json;
import io.pooltrace.system.harness.Result;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Every finding in a shape other than the demo's, and the healthy programs that look like them. */
class ShapesIT extends Diagnosing {
    /** A pool of {@link Triggers}, its one finding, and words from that finding. */
    private record Expected(String pool, String id, String words) {}

    private static final List<Expected> TRIGGERS = List.of(
            new Expected("arrivalsRise", "saturated", "arrivals rose from"),
            new Expected("fullWithNoQueue", "saturated", "both workers busy"),
            new Expected("handlerThatCancels", "saturated", "its only worker busy"),
            new Expected("permitsReturnedEarly", "rejected-while-idle", "SynchronousQueue"),
            new Expected("growsInWaves", "queue-growing", "memory runs out"),
            new Expected("coreOfZero", "max-never-reached", "stayed at 1 worker though its maximum is 8"),
            new Expected("cycle", "starvation-deadlock", "cycle and cycleOther are deadlocked"),
            new Expected("invokesAllOnItself", "starvation-deadlock", "\"id\":\"queue-growing\""),
            new Expected("awaitsItsChildrenOnALatch", "starvation-deadlock", "inferred"),
            new Expected("narrowDownstream", "slow-downstream-pool", "narrowDownstreamAbove rejected"),
            new Expected("lockNeverReleased", "stuck-task", "waiting for a lock"),
            new Expected("drainsAway", "stuck-task", "3 of 5 workers"),
            new Expected("discardsOldest", "silent-discard", "\"severity\":\"warning\",\"pool\":\"discardsOldest\""),
            new Expected("callerRunsAfterShutdown", "silent-discard", "1 future will never complete"),
            new Expected("shutdownNowStrands", "silent-discard", "Thread waiter waited"),
            new Expected("overflowsOntoWorkers", "caller-runs-stall", "workers of overflowsOntoWorkersAbove"),
            new Expected("failsInACompletableFuture", "swallowed-exception", "IndexOutOfBoundsException"),
            new Expected("diesOfAnError", "periodic-task-died", "AssertionError"),
            new Expected("slowEveryTime", "late-schedule", "in Triggers.slowEveryTime:"),
            new Expected("blockedScheduler", "late-schedule", "waiting on a CountDownLatch"),
            new Expected("leaksSchedulers", "pool-leak", "30 pools"),
            new Expected("explodesAtOnce", "thread-explosion", "120 threads"),
            new Expected("coreThreadsTimeOut", "thread-churn", "keep-alive of 20ms"),
            new Expected("closedByAnotherThread", "submit-after-shutdown", "Thread closer called shutdownNow"),
            new Expected("cancelledBehindABusyWorker", "cancelled-backlog", "\"id\":\"saturated\""));

    @InBothModes
    void eachCauseGivesOneFinding(String mode) {
        App app = java(Triggers.class).options(mode).start();
        app.await("played");
        Result result = app.finish().succeeded();
        List<JsonNode> faults = faults();

        SoftAssertions.assertSoftly(softly -> {
            for (Expected expected : TRIGGERS) {
                List<JsonNode> own = Json.where(faults, "pool", expected.pool());
                softly.assertThat(ids(own)).as(expected.pool() + ": " + own).containsExactly(expected.id());
                softly.assertThat(own.toString()).as(expected.pool()).contains(expected.words());
            }
            softly.assertThat(faults).hasSameSizeAs(TRIGGERS);
            softly.assertThat(result.warnings())
                    .allMatch(line -> line.startsWith("pooltrace: critical "))
                    .noneMatch(line -> line.contains("secret"));
        });
    }

    @InBothModes
    void lookAlikesAreHealthy(String mode) {
        java(LookAlikes.class).options(mode).run().succeededQuietly();

        assertThat(pooltrace("diagnose", "--fail-on", "warning").succeeded().out())
                .contains("Healthy", "Checked ", "Looked for ");
        assertThat(logLines()).noneMatch(line -> line.contains("WARN") && line.contains(" notice "));
    }

    @Test
    void onlyIdleWorkersBlockTheExit() {
        Map<String, App> apps = new LinkedHashMap<>();
        for (String mode : MODES) {
            for (String shape : List.of("cached", "server", "periodic")) {
                apps.put(
                        shape + "-" + mode,
                        java(AfterMain.class)
                                .options("mode=" + mode, "dir=" + shape + "-" + mode)
                                .args(shape)
                                .start());
            }
        }
        apps.forEach((dir, app) -> {
            app.await("lingered");
            app.finish().succeededQuietly();
            assertThat(ids(faults(dir)))
                    .as(dir)
                    .isEqualTo(dir.startsWith("cached") ? List.of("blocks-exit") : List.of());
        });
    }
}
