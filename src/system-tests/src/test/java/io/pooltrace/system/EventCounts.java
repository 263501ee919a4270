package io.pooltrace.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.system.harness.Json;
import io.pooltrace.system.harness.Jvm;
import java.util.Map;
import java.util.TreeMap;

/** How many events of each type a recording holds. For {@code events-lost} it is the number that were lost. */
final class EventCounts {
    private static final String FIELD = "\"event\":\"";

    /** Created, shut down and terminated, and the exits of two workers. */
    private static final int LIFE_CYCLE = 5;

    final Map<String, Long> byType = new TreeMap<>();

    /** Runs a {@code log --json} command. */
    EventCounts(Jvm log) {
        log.fullSpeed().start().forEachLine(this::count).succeeded();
    }

    private void count(String line) {
        // Parsing each of six million lines would take longer than all the rest.
        int start = line.indexOf(FIELD) + FIELD.length();
        String type = line.substring(start, line.indexOf('"', start));
        byType.merge(
                type,
                type.equals("events-lost") ? Json.parse(line).required("count").asLong() : 1,
                Long::sum);
    }

    /** For the whole life of one pool of two workers: a decision for each task, and a start and an end if it ran. */
    void assertAccountFor(long submitted, long ran) {
        long counted = byType.values().stream().mapToLong(Long::longValue).sum() - byType.getOrDefault("notice", 0L);
        assertThat(counted).as("the sum of %s", byType).isEqualTo(submitted + 2 * ran + LIFE_CYCLE);
    }
}
