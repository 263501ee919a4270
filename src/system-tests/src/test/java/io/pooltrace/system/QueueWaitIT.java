package io.pooltrace.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.shop.Waits;
import io.pooltrace.system.harness.App;
import io.pooltrace.system.harness.InBothModes;
import io.pooltrace.system.harness.Json;
import io.pooltrace.system.harness.SystemTest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A recorded queue wait is right or unknown, never wrong. The fixture's own clock readings say what is right. */
class QueueWaitIT extends SystemTest {
    /** For rounding, and for the small steps that keep one thread's times apart. */
    private static final long SLACK_MICROS = 20;

    private static final long UNKNOWN = -1;

    @Test
    void oneRunnableSubmittedAMillionTimes() throws IOException {
        App app = java(Waits.class).fullSpeed().flags("-Xmx1g").args("million").start();
        for (int batch = 1; batch <= Waits.BATCHES; batch++) {
            // Lets the recorder catch up, so that it loses nothing however little CPU it gets.
            app.await("batch");
            String completed = "completed=" + batch * Waits.BATCH;
            eventually(() -> Json.assertFields(pool("orders"), completed));
            app.send("next");
        }
        app.finish().succeededQuietly();

        List<Long> waits = checkedWaits();
        assertThat(waits.size()).isEqualTo(1_000_000);
        // A submitter that is descheduled in mid-submission cannot always be told from one that took a task out.
        assertThat(Collections.frequency(waits, UNKNOWN)).as("unknown waits").isLessThanOrEqualTo(100);
    }

    @InBothModes
    void aPriorityQueue(String mode) throws IOException {
        java(Waits.class).options(mode).args("priority").run().succeededQuietly();

        assertThat(checkedWaits()).hasSizeGreaterThan(100).doesNotContain(UNKNOWN);
    }

    @InBothModes
    void theApplicationClearsPollsAndFillsTheQueueItself(String mode) throws IOException {
        java(Waits.class).options(mode).args("meddle").run().succeededQuietly();

        List<Long> waits = checkedWaits();
        assertThat(waits.subList(waits.size() - Waits.ORDINARY_TAIL, waits.size()))
                .as("waits once the meddling is over")
                .doesNotContain(UNKNOWN);
    }

    /** The recorded waits in microseconds, in order of their starts. */
    private List<Long> checkedWaits() throws IOException {
        List<Long> waits = new ArrayList<>();
        cli("log", "--json", "--event", "task-started")
                .fullSpeed()
                .start()
                .forEachLine(line -> {
                    JsonNode wait = Json.parse(line).required("waitMillis");
                    waits.add(wait.isNull() ? UNKNOWN : Math.round(wait.asDouble() * 1000));
                })
                .succeeded();

        List<String> truth = Files.readAllLines(work.resolve("waits.txt"));
        assertThat(waits.size()).as("recorded starts").isEqualTo(truth.size());
        List<String> wrong = IntStream.range(0, waits.size())
                .filter(start -> waits.get(start) != UNKNOWN
                        && !within(waits.get(start), truth.get(start).split(" ")))
                .mapToObj(start -> "start " + start + ": " + waits.get(start) + " is not within " + truth.get(start))
                .toList();
        assertThat(wrong.stream().limit(20)).as("%d wrong waits", wrong.size()).isEmpty();
        return waits;
    }

    private static boolean within(long wait, String[] bounds) {
        return wait >= Long.parseLong(bounds[0]) - SLACK_MICROS && wait <= Long.parseLong(bounds[1]) + SLACK_MICROS;
    }
}
