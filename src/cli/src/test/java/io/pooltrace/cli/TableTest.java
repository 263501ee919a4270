package io.pooltrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TableTest {
    private final Table table = new Table()
            .left("NAME")
            .right("MAX")
            .optional(1)
            .right("REJECTED")
            .optional(2)
            .row("订单池", 4, Table.alarming(1_200, Style.WARNING))
            .row("a\nb", 200, Table.alarming(0, Style.WARNING));

    @Test
    void alignsByWidthOnScreen() {
        assertThat(table.lines(80, false))
                .containsExactly("NAME    MAX  REJECTED", "订单池    4     1,200", "a\\nb    200         0");
    }

    @Test
    void dropsTheLeastImportantColumnsToFit() {
        assertThat(table.lines(20, false).get(0)).isEqualTo("NAME    REJECTED");
        assertThat(table.lines(3, false).get(0)).isEqualTo("NAME");
    }

    @Test
    void coloursOnlyWhatIsAlarming() {
        assertThat(table.lines(80, true).get(1)).contains("\033[33m1,200");
        assertThat(table.lines(80, true).get(2)).doesNotContain("\033");
    }
}
