package io.pooltrace.cli.report;

import static io.pooltrace.cli.report.MadeRun.SECOND;
import static io.pooltrace.cli.report.MadeRun.START;
import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.model.Outcome;
import io.pooltrace.cli.Output;
import io.pooltrace.cli.SampleRun;
import io.pooltrace.recording.Durations;
import io.pooltrace.recording.Event;
import io.pooltrace.recording.Evidence;
import io.pooltrace.recording.PoolInfo;
import io.pooltrace.recording.Summary;
import io.pooltrace.recording.Task;
import io.pooltrace.recording.TaskKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    @TempDir
    Path dir;

    @Test
    void writesOneFileForItsOwnerThatRefersToNothingElse() throws IOException {
        Path file = dir.resolve("shop.html");
        Output output = Output.of("report", SampleRun.write(dir), "-o", file);

        assertThat(output.lines()).isEmpty();
        assertThat(output.err()).contains("Wrote " + file);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(Files.readString(file))
                .contains("default-src 'none'", "\"name\":\"orders\"", "邮件\\\\nmail")
                .doesNotContain("unsafe-inline", " src=", "<link", "url(", dir.toString());
    }

    @Test
    void keepsToThePoolAndTheSpan() {
        Path run = SampleRun.write(dir);

        assertThat(page(run, "--pool", "ORDERS"))
                .contains("\"name\":\"orders\"")
                .doesNotContain("com.shop.Send");
        assertThat(page(run, "--since", "+20s", "--until", "+40s"))
                .contains("\"end\":20000000", "\"submitted\":1,")
                .doesNotContain("\"rejected\":1", "com.shop.Send");
    }

    @Test
    void refusesWhatItCannotDo() {
        Path run = SampleRun.write(dir);
        Path file = dir.resolve("shop.html");

        Output.of("report", run, "-o", dir).isRefusal("is a folder");
        Output.of("report", run, "-o", dir.resolve("none/shop.html")).isRefusal("there is no folder");
        Output.of("report", run, "-o", run.resolve("summaries.pts")).isRefusal("is part of the run");
        Output.of("report", run, "-o", file, "--pool", "nope").isRefusal("no pool 'nope'");
        Output.of("report", run, "-o", file, "--since", "+1h").isRefusal("nothing to report");
        assertThat(file).doesNotExist();
    }

    @Test
    void exceptionMessagesNeedAskingFor() {
        MadeRun made = new MadeRun(dir);
        PoolInfo pool = MadeRun.pool(1);
        Task task = new Task(1, 0, new TaskKind("com.shop.</script><!--", null), null);
        made.writer.event(new Event.TaskStarted(START + 1, pool, "worker", task, 0));
        made.writer.event(
                new Event.TaskFinished(START + 9, pool, "worker", task, 8, Outcome.THREW, "Boom", "secret of a task"));
        made.writer.summary(new Summary.Milestone(new Event.Notice(START + 9, pool, true, "secret of a notice")));
        made.writer.summary(new Evidence.FutureFailures(
                START + 9,
                1,
                pool,
                "Pay",
                "Boom",
                "secret of a future",
                null,
                List.of("Caused by: Bang: secret of\na cause"),
                false,
                START,
                START,
                9,
                0,
                9,
                0,
                0));
        made.window(pool, START, START + SECOND, 0, 0, Durations.of(0), Durations.of(8));
        Path run = made.finish();

        assertThat(page(run))
                .contains("swallowed-exception", "threw Boom", "Caused by: Bang", "com.shop.\\u003c/script>")
                .doesNotContain("secret", "<!--");
        assertThat(page(run, "--messages"))
                .contains("threw Boom: secret of a task", "secret of a future", "Bang: secret");
    }

    private static String page(Path run, String... options) {
        Object[] args = Stream.concat(Stream.of("report", run, "-o", "-"), Stream.of(options))
                .toArray();
        return String.join("\n", Output.of(args).lines());
    }
}
