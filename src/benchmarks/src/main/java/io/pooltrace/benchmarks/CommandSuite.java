package io.pooltrace.benchmarks;

import com.shop.bench.Shape;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** How long each command takes, under {@code -Xmx256m}, on recordings of three sizes. */
final class CommandSuite {
    private static final int SMALL = 200;
    private static final int MEDIUM = 1_000_000;
    private static final int LARGE = 10_000_000;

    /** About a microsecond, so that waits and runs vary and the pool's threads leave room for the recorder's. */
    private static final int STEPS = 500;

    private static final List<String> COMMANDS = List.of(
            "runs RUN",
            "pools RUN",
            "diagnose RUN",
            "task LAST RUN",
            "log RUN",
            "log RUN --since END",
            "what-if RUN --pool POOL --core 4 --max 4",
            "report RUN -o report.html",
            "bundle RUN -o bundle");

    /** @param words what the capitals in a command stand for */
    private record Run(Rounds.Recorded recorded, Map<String, String> words) {}

    private static final class LineCounter extends OutputStream {
        private long lines;

        @Override
        public void write(int oneByte) {
            lines += oneByte == '\n' ? 1 : 0;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            for (int i = offset; i < offset + length; i++) {
                write(bytes[i]);
            }
        }
    }

    private final Bench bench;

    CommandSuite(Bench bench) {
        this.bench = bench;
    }

    void run() throws IOException {
        try (Child small = bench.startLoad(Contender.SUBSTITUTED, Shape.EXECUTE);
                Child medium = bench.startLoad(Contender.SUBSTITUTED, Shape.EXECUTE);
                Child large = bench.startLoad(Contender.SUBSTITUTED, Shape.EXECUTE)) {
            List<Run> runs = List.of(
                    record(small, SMALL), record(medium, bench.scaled(MEDIUM)), record(large, bench.scaled(LARGE)));
            List<String> headings = new ArrayList<>(List.of("seconds"));
            for (Run run : runs) {
                headings.add(String.format(
                        Locale.ROOT,
                        "%,d tasks (%.1f MB, %,d events lost)",
                        run.recorded.tasks(),
                        run.recorded.bytes() / 1e6,
                        run.recorded.lost()));
            }
            MarkdownTable table = new MarkdownTable("Commands", headings);
            for (String command : COMMANDS) {
                List<String> cells = new ArrayList<>(List.of("`" + command + "`"));
                for (Run run : runs) {
                    cells.add(time(command, run));
                }
                table.row(cells);
            }
        }
    }

    /** END is the moment before the last hundred tasks. */
    private Run record(Child load, int tasks) throws IOException {
        int tail = Math.min(tasks, 100);
        Rounds.atFullSpeed(load, tasks - tail, STEPS);
        load.cpu.awaitQuiet();
        Instant end = Instant.now();
        Rounds.atFullSpeed(load, tail, STEPS);
        Rounds.Recorded recorded = Rounds.finishRecorded(bench, load);
        return new Run(
                recorded,
                Map.of(
                        "RUN", Bench.recording(load).toString(),
                        "LAST", String.valueOf(tasks),
                        "END", end.toString(),
                        "POOL", recorded.poolId()));
    }

    private String time(String command, Run run) throws IOException {
        List<String> arguments = Stream.of(command.split(" "))
                .map(word -> run.words.getOrDefault(word, word))
                .toList();
        boolean printsEverything = command.equals("log RUN");
        double[] seconds = new double[printsEverything && run.recorded.tasks() > MEDIUM ? 1 : bench.rounds(3)];
        long lines = 0;
        for (int round = 0; round < seconds.length; round++) {
            try (Child child = bench.startCommand(arguments)) {
                LineCounter output = new LineCounter();
                child.finish(output);
                seconds[round] = child.ageMillis() / 1000;
                lines = output.lines;
            } catch (RunFailed failure) {
                return MarkdownTable.noFigure(failure);
            }
        }
        Readings time = new Readings(seconds);
        return time.spread(2) + (printsEverything ? ", " + Readings.number(lines / time.median(), 0) + " lines/s" : "");
    }
}
