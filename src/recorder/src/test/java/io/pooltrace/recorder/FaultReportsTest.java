package io.pooltrace.recorder;

import static org.assertj.core.api.Assertions.assertThat;

import io.pooltrace.capture.base.Faults;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class FaultReportsTest {
    private final FaultReports reports = new FaultReports();

    private String newsOf(Throwable fault) {
        Faults.latest = fault;
        return reports.takeNews();
    }

    @Test
    void aLaterFaultIsReportedToo() {
        assertThat(newsOf(new OutOfMemoryError())).startsWith("some events may be missing");
        assertThat(newsOf(new IllegalStateException("first"))).contains("internal error", "first");
        assertThat(newsOf(new IllegalStateException("second"))).contains("second");
        assertThat(reports.takeNews()).isNull();
    }

    @Test
    void aFaultThatRepeatsIsReportedOnce() {
        List<String> news = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            news.add(newsOf(new IllegalStateException("task " + i)));
            news.add(newsOf(new StackOverflowError()));
        }
        assertThat(news).filteredOn(Objects::nonNull).hasSize(2);
    }
}
