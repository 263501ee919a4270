package io.pooltrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;

/** What a command printed when run in this JVM. */
public record Output(int exitCode, String out, String err) {
    public static Output of(Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
        int exitCode = Main.run(new Io(out, err, false), words);
        return new Output(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Of a command that must have succeeded, with runs of spaces made one. */
    public List<String> lines() {
        assertThat(exitCode).as(err).isZero();
        return out.lines().map(line -> line.strip().replaceAll(" +", " ")).toList();
    }

    /** Its JSON on one line. */
    public String json() {
        return String.join(" ", lines());
    }

    public void isRefusal(String message) {
        assertThat(exitCode).as(err).isEqualTo(Subcommand.BAD_INPUT);
        assertThat(err).contains(message).doesNotContain("\tat ");
        assertThat(out).isEmpty();
    }
}
