package io.pooltrace.analysis.findings;

import io.pooltrace.recording.Summary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Searches in summaries that are in time order. */
final class TimeOrdered {
    private TimeOrdered() {}

    /** How many of them end at or before that time. */
    static int upTo(List<? extends Summary> summaries, long time) {
        int low = 0;
        int high = summaries.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (summaries.get(middle).time() <= time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The one in force at that time, for summaries that hold until the next. */
    static <T extends Summary> @Nullable T at(List<T> summaries, long time) {
        int count = upTo(summaries, time);
        return count == 0 ? null : summaries.get(count - 1);
    }

    static <T> T last(List<T> list) {
        return list.get(list.size() - 1);
    }
}
