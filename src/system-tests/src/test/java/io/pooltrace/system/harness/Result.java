package io.pooltrace.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** What a finished process left. */
public record Result(String command, int exitCode, String out, String err) {
    private static final int SHOWN_CHARS = 4000;

    public Result exited(int expected) {
        assertThat(exitCode).as(() -> "exit code of " + this).isEqualTo(expected);
        return this;
    }

    public Result succeeded() {
        return exited(0);
    }

    /**
     * Asserts exit code 0 and an empty standard error, which is where a fault of the agent would show. A fixture that
     * rejects tasks may be announced as saturated, if the machine is slow enough for the watchdog to see it.
     */
    public Result succeededQuietly() {
        assertThat(succeeded().err.lines().filter(line -> !line.startsWith("pooltrace: critical saturated: ")))
                .as(() -> "standard error of " + this)
                .isEmpty();
        return this;
    }

    /** For a fixture that is in trouble on purpose, so that findings may reach standard error. Nothing else may. */
    public Result succeededWithFindingsOnly() {
        assertThat(succeeded().err.lines().filter(line -> !line.startsWith("pooltrace: critical ")))
                .as(() -> "standard error of " + this)
                .isEmpty();
        return this;
    }

    public List<String> lines() {
        return out.lines().toList();
    }

    /** The agent's lines on standard error. */
    public List<String> warnings() {
        return err.lines().filter(line -> line.startsWith("pooltrace: ")).toList();
    }

    /** The value of the last {@code key=value} line on standard output. */
    public String value(String key) {
        return out.lines()
                .filter(line -> line.startsWith(key + "="))
                .reduce((first, second) -> second)
                .orElseThrow(() -> new AssertionError("no " + key + "= from " + this))
                .substring(key.length() + 1);
    }

    public long number(String key) {
        return Long.parseLong(value(key));
    }

    public JsonNode json() {
        return Json.parse(out);
    }

    public List<JsonNode> jsonArray() {
        JsonNode array = json();
        assertThat(array.isArray()).as(() -> "a JSON array from " + this).isTrue();
        return array.valueStream().toList();
    }

    public List<JsonNode> jsonLines() {
        return out.lines().map(Json::parse).toList();
    }

    @Override
    public String toString() {
        return describe(command, out, err);
    }

    static String describe(String command, String out, String err) {
        return command + "\n--- stdout\n" + tail(out) + "\n--- stderr\n" + tail(err);
    }

    private static String tail(String text) {
        return text.length() <= SHOWN_CHARS ? text : "..." + text.substring(text.length() - SHOWN_CHARS);
    }
}
