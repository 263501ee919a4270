package io.pooltrace.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.shop.bench.Library;
import com.shop.bench.OpenLoop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Holds {@code what-if} against the truth. It records an overloaded pool, asks about other settings, and then runs the
 * program with them, without the agent.
 */
final class AccuracySuite {
    private static final int SECONDS = 20;
    private static final String RECORDED = "12 14 50";

    private static final List<String> QUESTIONS = List.of(
            "--core 8 --max 10 --queue 100",
            "--core 14 --max 14 --queue 1000",
            "--max-wait 50ms",
            "--core 24 --max 24 --load 2x");

    private final Bench bench;

    AccuracySuite(Bench bench) {
        this.bench = bench;
    }

    void run() throws IOException {
        MarkdownTable table = new MarkdownTable(
                "Accuracy of what-if, from a recording at core/max/queue " + RECORDED.replace(' ', '/'),
                List.of(
                        "traffic",
                        "asked",
                        "core/max/queue",
                        "tasks",
                        "rejected: predicted",
                        "real",
                        "off by",
                        "p99 wait: predicted",
                        "real",
                        "off by",
                        "within targets"));
        for (OpenLoop.Pattern pattern : OpenLoop.Pattern.values()) {
            try (Child recorded = start(Contender.SUBSTITUTED, pattern, "1 " + RECORDED)) {
                recorded.finish();
                for (String question : QUESTIONS) {
                    List<String> words = new ArrayList<>(List.of(question.split(" ")));
                    words.add(0, "what-if");
                    table.row(compare(pattern, question, bench.json(recorded, words)));
                }
            }
        }
    }

    private List<String> compare(OpenLoop.Pattern pattern, String question, JsonNode answer) throws IOException {
        String settings = answer.path("core") + " " + answer.path("max") + " " + answer.path("capacity");
        try (Child rerun = start(Contender.STOCK, pattern, answer.path("load") + " " + settings)) {
            long tasks = Long.parseLong(rerun.await("submitted="));
            long rejected = Long.parseLong(rerun.await("rejected="));
            double p99 = Double.parseDouble(rerun.await("p99="));
            long predictedRejected = answer.path("rejected").asLong();
            double predictedP99 = answer.path("waitMillis").path("p99").asDouble();
            double rejectedOff = 100.0 * (predictedRejected - rejected) / tasks;
            boolean within = Math.abs(rejectedOff) <= 2 && Math.abs(predictedP99 - p99) <= Math.max(5, 0.15 * p99);
            return List.of(
                    pattern.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                    "`" + question + "`",
                    settings.replace(' ', '/'),
                    Readings.number((double) tasks, 0),
                    Readings.number((double) predictedRejected, 0),
                    Readings.number((double) rejected, 0),
                    String.format(Locale.ROOT, "%+.1f%%", rejectedOff),
                    Readings.number(predictedP99, 1) + " ms",
                    Readings.number(p99, 1) + " ms",
                    String.format(Locale.ROOT, "%+.0f%%", 100 * (predictedP99 - p99) / p99),
                    within ? "yes" : "no");
        }
    }

    private Child start(Contender contender, OpenLoop.Pattern pattern, String loadAndSettings) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "-cp",
                bench.classPath(Library.NONE),
                OpenLoop.class.getName(),
                pattern.name(),
                String.valueOf(bench.scaledSeconds(SECONDS).toMillis())));
        arguments.addAll(List.of(loadAndSettings.split(" ")));
        return bench.start(contender, arguments.toArray(String[]::new));
    }
}
