package io.pooltrace.system.live;

import static io.pooltrace.system.harness.Json.column;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.shop.live.Steady;
import io.pooltrace.system.harness.App;
import io.pooltrace.system.harness.Built;
import io.pooltrace.system.harness.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RoundsIT extends LiveTest {
    private static final int ROUNDS = 20;

    /** The tasks that the pool and its submitter can hold at the moment of an attach or a detach. */
    private static final int IN_FLIGHT = 4 + 8 + 1;

    @Test
    void twentyRoundsUnderLoadLoseNoTaskAndLeaveNothingBehind() throws IOException {
        App app = ready(java(Steady.class).withoutAgent().attachable());
        for (int round = 0; round < ROUNDS; round++) {
            assertThat(attach(app, round % 5 == 0 ? "metrics=0" : "log=file")).isEqualTo(detach(app));
        }

        eventually(() -> assertThat(app.send("list").await("threads=")).doesNotContain("pooltrace"));
        for (Path descriptor : list(Path.of("/proc", app.pid(), "fd"))) {
            assertThat(Files.readSymbolicLink(descriptor).toString()).doesNotStartWith(work + "/pooltrace/");
        }
        String heap = program(Built.jdkTool("jcmd").toString(), app.pid(), "GC.class_histogram")
                .finish()
                .succeeded()
                .out();
        assertThat(heap.lines().filter(line -> line.contains("io.pooltrace.")))
                .anyMatch(line -> line.matches(" *\\d+: +1 .*\\.AgentLoader"))
                .noneMatch(line -> line.matches(".*\\.(PoolBook|Outputs|Recorder)"));
        Result result = finish(app);
        assertThat(result.number("ran")).isEqualTo(result.number("submitted"));

        assertThat(column(pooltrace("runs", "--json").succeeded().jsonArray(), "state"))
                .hasSize(ROUNDS)
                .containsOnly("detached");
        JsonNode last = pool("steady");
        long accepted = last.path("submitted").asLong() - last.path("rejected").asLong();
        assertThat(accepted).isPositive();
        assertThat(last.path("completed").asLong()).isBetween(accepted - IN_FLIGHT, accepted + IN_FLIGHT);
        // The pool counts a worker that is still being started, and may let an idle one go meanwhile.
        assertThat(last.path("workers").asInt()).isBetween(1, 4);
    }
}
