package io.pooltrace.analysis.whatif;

import io.pooltrace.analysis.Series;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.Summary.PoolStatus;
import io.pooltrace.recording.Summary.Window;

/**
 * Finds how many tasks the application took out of the queue itself, which no event tells: those that entered it, less
 * those seen to leave, less the queue's last gauge in the span.
 */
final class QueueBalance {
    /** A gauge is not read at one instant with the events, so any this near to it may count on either side. */
    private static final long BLUR_MICROS = 5_000;

    private long gaugeTime = Long.MIN_VALUE;
    private int gauge = -1;
    private long queued;

    QueueBalance(Series series, Span span) {
        for (Window window : series.windows()) {
            if (window.time() <= span.to()) {
                gaugeTime = window.time();
                gauge = window.last().depth();
            }
        }
        PoolStatus status = series.status();
        if (gaugeTime <= status.time() && status.time() <= span.to()) {
            gaugeTime = status.time();
            gauge = status.gauges().depth();
        }
    }

    void entered(long time) {
        queued += time + BLUR_MICROS <= gaugeTime ? 1 : 0;
    }

    void left(long time) {
        queued -= time - BLUR_MICROS <= gaugeTime ? 1 : 0;
    }

    /** The least that it can be, given that each lost event may be a task's leaving. */
    long takenUnseen(long lostEvents) {
        return gauge < 0 ? 0 : Math.max(0, queued - gauge - lostEvents);
    }
}
