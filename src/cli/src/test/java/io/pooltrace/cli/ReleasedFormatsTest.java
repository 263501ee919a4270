package io.pooltrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bundles and a run folder of the demo, as each released format wrote them. They must open for good, so never regenerate them. */
class ReleasedFormatsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format-1/decisions.ptb           | 30 | policy=AbortPolicy | orders rejected 1 task with all 4 workers busy
            format-1/starvation-deadlock.ptb | 16 | shutdownNow        | both workers waited in Invoices.total:20
            format-1/swallowed-exception.ptb | 21 | failed-in-future   | NumberFormatException in LoyaltyPoints.award:22
            format-1/run                     | 145 | policy=CallerRunsPolicy | search held up the event loop event-loop for 1.41s
            """)
    void aSampleOpensWhole(String sample, int events, String logged, String diagnosed) {
        Path recording = Path.of("src/test/resources", sample);

        Output log = Output.of("log", recording);
        assertThat(log.lines()).hasSize(events).anyMatch(line -> line.contains(logged));
        assertThat(log.err().lines())
                .as("no word of damage")
                .singleElement()
                .asString()
                .startsWith("Reading ");
        assertThat(Output.of("diagnose", "--json", recording).json()).contains(diagnosed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"format-1/run", "format-1/run/detail-000001.ptr", "format-1/decisions.ptb"})
    void aNewBundleOfASampleHasTheSameEvents(String sample, @TempDir Path dir) {
        Path recording = Path.of("src/test/resources", sample);
        Path bundle = dir.resolve("new.ptb");

        Output.of("bundle", recording, "-o", bundle);

        assertThat(Output.of("log", bundle).lines())
                .isNotEmpty()
                .isEqualTo(Output.of("log", recording).lines());
    }
}
