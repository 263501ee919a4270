package io.pooltrace.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.stream.Stream;

/** Our side of the conversation with {@link com.shop.bench.LoadProgram}. */
final class Rounds {
    /** A round as the program saw it. CPU and allocation are those of its own threads. */
    record Done(long nanos, long cpuNanos, long allocatedBytes) {}

    /** What pooltrace made of the whole run. */
    record Recorded(long tasks, long lost, long bytes, String poolId, String tracing) {}

    private Rounds() {}

    static void order(Child load, int tasks, int steps, int rate) throws IOException {
        load.send(tasks + " " + steps + " " + rate);
    }

    static Done await(Child load) throws IOException {
        long[] figures = Stream.of(load.await("done ").split(" "))
                .mapToLong(Long::parseLong)
                .toArray();
        return new Done(figures[0], figures[1], figures[2]);
    }

    static Done atFullSpeed(Child load, int tasks, int steps) throws IOException {
        order(load, tasks, steps, 0);
        return await(load);
    }

    /** Ends the program. An agent that missed tasks would look cheap, so its count must equal the program's. */
    static Recorded finishRecorded(Bench bench, Child load) throws IOException {
        load.endInput();
        long submitted = Long.parseLong(load.await("submitted "));
        load.finish();
        long bytes = Bench.filesOf(load, ".ptr").stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
        JsonNode pool = bench.pools(load).path(0);
        if (pool.path("submitted").asLong() != submitted) {
            throw new RunFailed("it counted " + pool.path("submitted") + " of " + submitted + " tasks");
        }
        return new Recorded(
                submitted,
                pool.required("lost").asLong(),
                bytes,
                pool.required("id").asText(),
                pool.required("tracing").asText());
    }
}
