package io.pooltrace.cli;

import picocli.CommandLine.Option;

/** The {@code --json} option. */
public final class JsonOption {
    @Option(names = "--json", description = "Print JSON.", order = 90)
    private boolean json;

    public boolean isSet() {
        return json;
    }
}
