package io.pooltrace.cli;

import io.pooltrace.analysis.findings.Severity;

/** What a piece of text means, as a terminal shows it. */
public enum Style {
    PLAIN(""),
    HEADING("1"),
    FAINT("2"),
    GOOD("32"),
    WARNING("33"),
    CRITICAL("1;31");

    private final String code;

    Style(String code) {
        this.code = code;
    }

    public static Style of(Severity severity) {
        return switch (severity) {
            case NOTE -> PLAIN;
            case WARNING -> WARNING;
            case CRITICAL -> CRITICAL;
        };
    }

    public String apply(String text) {
        return this == PLAIN || text.isEmpty() ? text : "\033[" + code + "m" + text + "\033[0m";
    }
}
