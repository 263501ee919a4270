package io.pooltrace.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** A running process that a test started, and talks to in lines. */
public final class App {
    private final Process process;
    private final String command;
    private final Output out;
    private final Output err;

    private App(Process process, String command, boolean readStdout, boolean readStderr) {
        this.process = process;
        this.command = command;
        this.out = new Output(readStdout ? process.getInputStream() : InputStream.nullInputStream());
        this.err = new Output(readStderr ? process.getErrorStream() : InputStream.nullInputStream());
    }

    static App start(ProcessBuilder builder, boolean readStdout, boolean readStderr) {
        try {
            String command = "(in " + builder.directory() + ") " + String.join(" ", builder.command());
            return new App(builder.start(), command, readStdout, readStderr);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The process id, as a command-line argument. */
    public String pid() {
        return Long.toString(process.pid());
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public App send(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
            return this;
        } catch (IOException e) {
            throw new AssertionError("could not send '" + line + "' to " + this, e);
        }
    }

    /** Waits for the next line of standard output that starts with {@code prefix}, and returns the rest of it. */
    public String await(String prefix) {
        return await(out, prefix);
    }

    /** As {@link #await(String)}, on standard error. */
    public String awaitErr(String prefix) {
        return await(err, prefix);
    }

    private String await(Output output, String prefix) {
        return output.nextLine(prefix)
                .orElseThrow(() -> new AssertionError("no line starting with '" + prefix + "' from " + this));
    }

    /** Passes on each line of an output that is too long to keep, and then does as {@link #finish}. */
    public Result forEachLine(Consumer<String> action) {
        out.forEachLine(action);
        return finish();
    }

    /** Standard output so far. */
    public String out() {
        return out.text();
    }

    /** Standard error so far. */
    public String err() {
        return err.text();
    }

    /** Closes standard input and waits for the process to end by itself. */
    public Result finish() {
        try {
            process.getOutputStream().close();
        } catch (IOException expected) {
            // It has ended already.
        }
        return awaitExit();
    }

    /** Sends SIGTERM and waits. */
    public Result terminate() {
        // Unlike Process.destroy, the handle leaves the pipes open, so the last output is not lost.
        process.toHandle().destroy();
        return awaitExit();
    }

    /** Sends SIGKILL and waits. */
    public Result kill() {
        if (process.isAlive()) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.toHandle().destroyForcibly();
        }
        return awaitExit();
    }

    private Result awaitExit() {
        try {
            if (!process.waitFor(SystemTest.PATIENCE.toSeconds(), SECONDS)) {
                throw new AssertionError("still running: " + this);
            }
            return new Result(command, process.exitValue(), out.whole(), err.whole());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }

    @Override
    public String toString() {
        return Result.describe(command, out(), err());
    }
}
