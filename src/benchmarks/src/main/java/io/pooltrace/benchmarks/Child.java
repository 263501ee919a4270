package io.pooltrace.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A forked JVM, whose working folder is its own and is deleted with it. */
final class Child implements AutoCloseable {
    private static final long LIFE_MINUTES = 30;

    final Path folder;
    final CpuClock cpu;
    private final Process process;
    private final BufferedReader output;
    private final long startNanos;

    Child(List<String> command) throws IOException {
        folder = Files.createTempDirectory("pooltrace-benchmark");
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectError(errors().toFile());
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("POOLTRACE_.*|OTEL_.*|JAVA_TOOL_OPTIONS|.*_JAVA_OPTIONS"));
        startNanos = System.nanoTime();
        process = builder.start();
        output = process.inputReader(StandardCharsets.UTF_8);
        cpu = new CpuClock(process.toHandle());
        // Ending a child that hangs also ends any read that waits for it.
        CompletableFuture.delayedExecutor(LIFE_MINUTES, TimeUnit.MINUTES).execute(process::destroyForcibly);
    }

    private Path errors() {
        return folder.resolve("stderr.txt");
    }

    long pid() {
        return process.pid();
    }

    double ageMillis() {
        return (System.nanoTime() - startNanos) / 1e6;
    }

    void send(String line) throws IOException {
        try {
            OutputStream input = process.getOutputStream();
            input.write((line + "\n").getBytes(StandardCharsets.UTF_8));
            input.flush();
        } catch (IOException ended) {
            throw failure();
        }
    }

    /** Reads up to a line that starts with {@code prefix}, and gives the rest of that line. */
    String await(String prefix) throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(prefix)) {
                return line.substring(prefix.length()).strip();
            }
        }
        throw failure();
    }

    void endInput() throws IOException {
        process.getOutputStream().close();
    }

    /** Copies all of its output to {@code sink}, and waits for it to exit well. */
    void finish(OutputStream sink) throws IOException {
        process.getInputStream().transferTo(sink);
        if (exitCode() != 0) {
            throw failure();
        }
    }

    void finish() throws IOException {
        finish(OutputStream.nullOutputStream());
    }

    /** Asks it to stop, as a service manager would, and waits until it has. */
    void terminate() {
        process.toHandle().destroy();
        exitCode();
    }

    private int exitCode() {
        try {
            return process.waitFor();
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }

    private RunFailed failure() throws IOException {
        int code = exitCode();
        return new RunFailed(new String(Files.readAllBytes(errors()), StandardCharsets.UTF_8)
                .lines()
                .filter(line -> line.matches("(failed: |pooltrace: |Exception |Error).*"))
                .findFirst()
                .orElse("exit code " + code));
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly();
        exitCode();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
