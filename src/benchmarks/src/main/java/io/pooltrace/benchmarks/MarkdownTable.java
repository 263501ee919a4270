package io.pooltrace.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Prints a Markdown table, a row at a time. */
final class MarkdownTable {
    private static final int LONGEST_REASON = 110;

    private final int columns;

    MarkdownTable(String title, List<String> headings) {
        columns = headings.size();
        System.out.println("\n### " + title + "\n");
        row(headings);
        row(Collections.nCopies(columns, "---"));
    }

    /** Missing cells are left empty. */
    void row(List<String> cells) {
        List<String> all = new ArrayList<>(cells);
        all.addAll(Collections.nCopies(columns - cells.size(), ""));
        System.out.println("| " + String.join(" | ", all) + " |");
    }

    static String noFigure(RunFailed failure) {
        String reason =
                String.valueOf(failure.getMessage()).replace("failed: ", "").replace('|', '/');
        return "no figure: " + reason.substring(0, Math.min(reason.length(), LONGEST_REASON));
    }
}
