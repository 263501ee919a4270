package io.pooltrace.cli;

import io.pooltrace.recording.store.RecordingException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jline.terminal.spi.SystemStream;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * Runs one command. A command is found by its name: {@code what-if} is the {@link Subcommand}
 * {@code io.pooltrace.cli.whatif.WhatIfCommand}. Only the one asked for is loaded, since reading every command's
 * annotations would take longer than most of them run.
 */
public final class Main {
    private static final List<String> COMMANDS = List.of(
            "diagnose",
            "pools",
            "log",
            "task",
            "runs",
            "top",
            "what-if",
            "report",
            "bundle",
            "attach",
            "detach",
            "tune");

    private Main() {}

    public static void main(String[] args) {
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        System.setProperty("picocli.disable.closures", "true");
        // picocli honours NO_COLOR, but with CLICOLOR=1 it would colour a pipe too.
        boolean colour = Ansi.AUTO.enabled() && Terminals.isTerminal(SystemStream.Output);
        Io io = new Io(new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err), colour);
        System.exit(run(io, args));
    }

    /** Returns the exit code. */
    public static int run(Io io, String... args) {
        try {
            try {
                return dispatch(io, args);
            } finally {
                io.flush();
            }
        } catch (Io.ReaderGone e) {
            return Subcommand.DONE;
        } catch (ParameterException e) {
            explain(io, e);
        } catch (BadInput | RecordingException e) {
            io.warn(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            io.warn(BadInput.describe(e));
        } catch (UncheckedIOException e) {
            io.warn(BadInput.describe(Objects.requireNonNull(e.getCause())));
        } catch (RuntimeException | Error e) {
            io.warn(e instanceof OutOfMemoryError ? "out of memory; give java a larger -Xmx" : "internal error");
            e.printStackTrace(io.err());
            io.err().flush();
            return Subcommand.INTERNAL_ERROR;
        }
        return Subcommand.BAD_INPUT;
    }

    private static int dispatch(Io io, String... args) throws IOException {
        boolean help = args.length > 0 && args[0].equalsIgnoreCase("help");
        String[] words = !help ? args : args.length == 1 ? new String[] {"--help"} : new String[] {args[1], "--help"};
        CommandLine root = commandLine(words.length == 0 ? "" : words[0].toLowerCase(Locale.ROOT));
        root.setColorScheme(CommandLine.Help.defaultColorScheme(io.colour() ? Ansi.ON : Ansi.OFF));
        root.setOut(new PrintWriter(io.out())).setErr(io.err());
        ParseResult parsed = root.parseArgs(words);
        if (CommandLine.printHelpIfRequested(parsed)) {
            return Subcommand.DONE;
        } else if (!parsed.hasSubcommand()) {
            root.usage(io.err());
            return Subcommand.BAD_INPUT;
        }
        return ((Subcommand) parsed.subcommand().commandSpec().userObject()).run(io);
    }

    private static CommandLine commandLine(String asked) {
        CommandSpec spec = withHelp(CommandSpec.create().name("pooltrace"));
        spec.usageMessage()
                .description("A flight recorder for Java thread pools.")
                .synopsisSubcommandLabel("COMMAND")
                .footer(
                        "",
                        "Record:  java -javaagent:pooltrace.jar -jar app.jar",
                        "Read:    java -jar pooltrace.jar diagnose",
                        "",
                        "Exit codes: 0 done, 1 --fail-on met, 2 bad input, 3 internal error.");
        CommandLine root = new CommandLine(spec);
        for (String name : COMMANDS.contains(asked) ? List.of(asked) : COMMANDS) {
            try {
                CommandLine command = new CommandLine(Class.forName(className(name)));
                withHelp(command.getCommandSpec())
                        .usageMessage()
                        .sortOptions(false)
                        .sortSynopsis(false);
                root.addSubcommand(name, command);
            } catch (ClassNotFoundException ignored) {
                // A build without that command's package does not offer it.
            }
        }
        return root.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setSubcommandsCaseInsensitive(true)
                .setUsageHelpWidth(100);
    }

    private static CommandSpec withHelp(CommandSpec spec) {
        String version = Main.class.getPackage().getImplementationVersion();
        return spec.mixinStandardHelpOptions(true).version("pooltrace " + (version == null ? "(unpackaged)" : version));
    }

    private static String className(String command) {
        StringBuilder name = new StringBuilder(Main.class.getPackageName());
        name.append('.').append(command.replace("-", "")).append('.');
        for (String word : command.split("-")) {
            name.append(Character.toUpperCase(word.charAt(0))).append(word, 1, word.length());
        }
        return name + "Command";
    }

    private static void explain(Io io, ParameterException e) {
        CommandLine command = e.getCommandLine();
        String message = String.valueOf(e.getMessage());
        if (e instanceof UnmatchedArgumentException unmatched) {
            if (command.getParent() == null && !unmatched.isUnknownOption()) {
                message = "unknown command '" + unmatched.getUnmatched().get(0) + "'";
            }
            if (!unmatched.getSuggestions().isEmpty()) {
                message += "; did you mean " + unmatched.getSuggestions().get(0) + "?";
            }
        }
        io.warn(message);
        io.note("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    }
}
