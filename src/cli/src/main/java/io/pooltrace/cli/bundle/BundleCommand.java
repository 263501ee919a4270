package io.pooltrace.cli.bundle;

import io.pooltrace.cli.BadInput;
import io.pooltrace.cli.Io;
import io.pooltrace.cli.OutputFile;
import io.pooltrace.cli.Progress;
import io.pooltrace.cli.Run;
import io.pooltrace.cli.RunOptions;
import io.pooltrace.cli.Subcommand;
import io.pooltrace.cli.Terminals;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.store.Bundle;
import java.io.IOException;
import java.nio.file.Path;
import org.jline.terminal.spi.SystemStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Pack a run, or a span of it, into one file that every command reads.")
public final class BundleCommand implements Subcommand {
    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            order = 1,
            description = "The file to write, or - for standard output. Default: RUN_NAME.ptb.")
    private @Nullable Path output;

    @Mixin
    private final RunOptions source = new RunOptions();

    @Override
    public int run(Io io) throws IOException {
        if (output != null && OutputFile.isStandardOutput(output) && Terminals.isTerminal(SystemStream.Output)) {
            throw new BadInput("a bundle is binary, and a terminal would corrupt it; redirect the output, and leave"
                    + " -t out of kubectl exec or docker exec");
        }
        try (Run run = source.openUnread(io);
                Progress ignored = io.progress("Packing")) {
            if (run.isEmpty()) {
                throw new BadInput("nothing to pack");
            }
            Span span = run.span();
            OutputFile.writeFrom(
                    io, run, output, ".ptb", out -> Bundle.write(run.recording(), span.from(), span.to(), out));
        }
        return DONE;
    }
}
