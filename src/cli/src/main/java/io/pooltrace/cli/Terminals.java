package io.pooltrace.cli;

import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.spi.SystemStream;

/** Java itself can only tell whether input and output are both terminals. */
public final class Terminals {
    private Terminals() {}

    /** Starts a process to find out, so ask only when it matters. */
    public static boolean isTerminal(SystemStream stream) {
        return !"dumb".equals(System.getenv("TERM")) && new ExecTerminalProvider().isSystemStream(stream);
    }
}
