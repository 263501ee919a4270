package io.pooltrace.cli;

import io.pooltrace.recording.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jline.utils.WCWidth;

/** Columns that line up, also with Chinese text in them. Every cell goes through {@link Text#safe}. */
public final class Table {
    private static final String GAP = "  ";
    private static final int ALWAYS = Integer.MAX_VALUE;

    private final List<Column> columns = new ArrayList<>();
    private final List<List<Cell>> rows = new ArrayList<>();

    /** Text with a style; a plain string serves where there is none. */
    public record Cell(String text, Style style) {}

    private record Column(String heading, boolean right, int importance) {}

    /** A count that stands out unless it is zero. */
    public static Cell alarming(long count, Style style) {
        return new Cell(Text.count(count), count == 0 ? Style.PLAIN : style);
    }

    public Table left(String... headings) {
        Arrays.stream(headings).forEach(heading -> columns.add(new Column(heading, false, ALWAYS)));
        return this;
    }

    public Table right(String... headings) {
        Arrays.stream(headings).forEach(heading -> columns.add(new Column(heading, true, ALWAYS)));
        return this;
    }

    /** Lets the column added last be left out where there is no room, the least important first. */
    public Table optional(int importance) {
        Column last = columns.remove(columns.size() - 1);
        columns.add(new Column(last.heading(), last.right(), importance));
        return this;
    }

    /** Each cell is a {@link Cell} or is shown as its {@code toString()}. */
    public Table row(Object... cells) {
        rows.add(Arrays.stream(cells)
                .map(cell -> cell instanceof Cell styled
                        ? new Cell(Text.safe(styled.text()), styled.style())
                        : new Cell(Text.safe(cell.toString()), Style.PLAIN))
                .toList());
        return this;
    }

    public void print(Io io) throws IOException {
        for (String line : lines(Integer.MAX_VALUE, io.colour())) {
            io.println(line);
        }
    }

    /** The heading and the rows, without as many optional columns as it takes to fit {@code width}. */
    public List<String> lines(int width, boolean colour) {
        List<List<Cell>> all = new ArrayList<>();
        all.add(columns.stream()
                .map(column -> new Cell(column.heading(), Style.HEADING))
                .toList());
        all.addAll(rows);
        int[] widths = new int[columns.size()];
        for (List<Cell> row : all) {
            Arrays.setAll(widths, i -> Math.max(widths[i], width(row.get(i).text())));
        }
        dropColumns(widths, width);
        return all.stream().map(row -> line(row, widths, colour)).toList();
    }

    /** A dropped column gets the width 0. */
    private void dropColumns(int[] widths, int room) {
        while (Arrays.stream(widths)
                                .filter(w -> w > 0)
                                .map(w -> w + GAP.length())
                                .sum()
                        - GAP.length()
                > room) {
            int least = -1;
            for (int i = 0; i < widths.length; i++) {
                int bar = least < 0 ? ALWAYS : columns.get(least).importance();
                if (widths[i] > 0 && columns.get(i).importance() < bar) {
                    least = i;
                }
            }
            if (least < 0) {
                return;
            }
            widths[least] = 0;
        }
    }

    private String line(List<Cell> row, int[] widths, boolean colour) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            if (widths[i] > 0) {
                Cell cell = row.get(i);
                String text = colour ? cell.style().apply(cell.text()) : cell.text();
                String padding = " ".repeat(widths[i] - width(cell.text()));
                line.append(columns.get(i).right() ? padding + text : text + padding)
                        .append(GAP);
            }
        }
        return line.toString().stripTrailing();
    }

    private static int width(String text) {
        return text.codePoints()
                .map(point -> point < 0x80 ? 1 : Math.max(0, WCWidth.wcwidth(point)))
                .sum();
    }
}
