package io.pooltrace.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.shop.Exits;
import com.shop.Multitudes;
import com.shop.TightHeap;
import io.pooltrace.system.harness.App;
import io.pooltrace.system.harness.InBothModes;
import io.pooltrace.system.harness.Json;
import io.pooltrace.system.harness.Jvm;
import io.pooltrace.system.harness.Needs;
import io.pooltrace.system.harness.Result;
import io.pooltrace.system.harness.SystemTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Under {@code -Xmx128m} we stay small, keep nothing of the application's alive, and still count exactly. */
class ScaleIT extends SystemTest {
    private static final long MEGABYTE = 1 << 20;

    @InBothModes
    void anOrdinaryApplication(String mode) {
        assertStaysSmall(small(Multitudes.class, "ordinary").options(mode).start(), 16);

        Json.assertFields(pool("orders"), "completed=20002");
    }

    @InBothModes
    void shortLivedPoolsShareOneRow(String mode) {
        assertStaysSmall(small(Multitudes.class, "pools").options(mode).start(), 48);

        List<JsonNode> pools = pools();
        assertThat(pools).hasSize(2);
        int tasks = Multitudes.POOLS / 10;
        Json.assertFields(
                Json.only(pools, "name", "scoped"),
                "pools=" + Multitudes.POOLS,
                "submitted=" + tasks,
                "completed=" + tasks);
    }

    @Test
    void twoThousandThreads() {
        assertStaysSmall(small(Multitudes.class, "threads").start(), 48);

        assertThat(pools())
                .hasSize(2)
                .allSatisfy(pool ->
                        Json.assertFields(pool, "submitted=" + Multitudes.THREADS, "completed=" + Multitudes.THREADS));
    }

    @Test
    void aMillionVirtualSubmitters() {
        Needs.jdk(21);
        assertStaysSmall(small(Multitudes.class, "virtual-threads").start(), 48);

        Json.assertFields(
                pool("orders"), "submitted=" + Multitudes.VIRTUAL_THREADS, "completed=" + Multitudes.VIRTUAL_THREADS);
    }

    @Test
    void aQueuedTaskCostsAtMost32Bytes() {
        // The queue's node and the task itself, with compressed references.
        long applicationsOwn = 24 + 16;
        App app = small(Multitudes.class, "queued").start();
        app.await("empty");
        eventually(() -> Json.assertFields(pool("orders"), "submitted=2"));
        long before = Long.parseLong(app.send("go").await("before="));
        eventually(() -> Json.assertFields(pool("orders"), "enqueued=" + Multitudes.QUEUED));

        eventually(() -> {
            long grown = Long.parseLong(app.send("measure").await("retained=")) - before;
            assertThat(grown / Multitudes.QUEUED - applicationsOwn).isLessThanOrEqualTo(32);
        });
        app.finish().succeededQuietly();
    }

    @ParameterizedTest
    @CsvSource({
        "abort,          5000002, 5000000, 5000000, 0",
        "discard,        5000002, 5000000, 0,       0",
        "discard-oldest, 5000002, 5000000, 0,       0",
        "caller-runs,    5000002, 5000000, 0,       5000000",
        "remove,         5000001, 0,       0,       0",
        "clear,          5000001, 0,       0,       0",
        "shutdownNow,    5000501, 0,       0,       0"
    })
    void fiveMillionTasksDownOneExit(String exit, long submitted, long rejected, long refused, long ran) {
        Result run = assertStaysSmall(small(Exits.class, exit).start(), 48);

        assertThat(run.lines()).contains("refused=" + refused, "ran=" + ran);
        Json.assertFields(pool("orders"), "submitted=" + submitted, "rejected=" + rejected);
    }

    @Test
    void anApplicationThatJustFitsASmallHeapStillFits() {
        long room = java(TightHeap.class)
                .flags("-Xmx32m")
                .withoutAgent()
                .run()
                .succeededQuietly()
                .number("outOfMemoryAt");

        Result run = java(TightHeap.class)
                .flags("-Xmx32m")
                .args(Long.toString(room * 9 / 10))
                .run()
                .succeeded();

        assertThat(run.out()).as("holding nine tenths of %d KB", room).isEmpty();
        Json.assertFields(pool("orders"), "submitted=200000", "completed=200000");
    }

    private Jvm small(Class<?> main, String what) {
        return java(main).fullSpeed().flags("-Xmx128m", "-XX:+UseSerialGC").args(what);
    }

    private static Result assertStaysSmall(App app, long megabytes) {
        eventually(() -> assertThat(app.send("measure").await("alive="))
                .as("classes of the objects kept alive")
                .isEqualTo("[]"));
        Result run = app.finish().succeeded();
        assertThat(run.err().lines()).isEqualTo(run.warnings());
        assertThat(run.number("peak")).as("bytes retained").isLessThan(megabytes * MEGABYTE);
        return run;
    }
}
