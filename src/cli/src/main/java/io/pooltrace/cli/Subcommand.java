package io.pooltrace.cli;

import java.io.IOException;

/** A command: a class with picocli's annotations, named and placed as {@link Main} describes. */
public interface Subcommand {
    int DONE = 0;
    int FAIL_ON_MET = 1;
    int BAD_INPUT = 2;
    int INTERNAL_ERROR = 3;

    /** Returns the exit code. A {@link BadInput} or an I/O exception becomes one line and {@link #BAD_INPUT}. */
    int run(Io io) throws IOException;
}
