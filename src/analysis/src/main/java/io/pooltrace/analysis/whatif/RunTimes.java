package io.pooltrace.analysis.whatif;

import io.pooltrace.recording.TaskKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Keeps an even sample of each task type's run times, to draw from for tasks that have none.  */
final class RunTimes {
    static final int ANY_TYPE = 0;

    private static final long SEED = 1;
    private static final int SAMPLE_SIZE = 1 << 14;

    /** Further types share the sample of all tasks. */
    private static final int MOST_TYPES = 128;

    private final SplittableRandom random = new SplittableRandom(SEED);
    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<Sample> samples = new ArrayList<>(List.of(new Sample()));
    private TaskKind lastKind = TaskKind.UNKNOWN;
    private int lastNumber;
    private long longest;

    private final class Sample {
        private final Column values = new Column();
        private long seen;

        void add(long micros) {
            if (++seen <= SAMPLE_SIZE) {
                values.add(micros);
                return;
            }
            long place = (long) (random.nextDouble() * (double) seen);
            if (place < SAMPLE_SIZE) {
                values.set((int) place, micros);
            }
        }
    }

    int typeOf(TaskKind kind) {
        if (!kind.type().equals(lastKind.type())) {
            if (samples.size() < MOST_TYPES && numbers.putIfAbsent(kind.type(), samples.size()) == null) {
                samples.add(new Sample());
            }
            lastKind = kind;
            lastNumber = numbers.getOrDefault(kind.type(), ANY_TYPE);
        }
        return lastNumber;
    }

    void add(int type, long micros) {
        longest = Math.max(longest, micros);
        samples.get(ANY_TYPE).add(micros);
        if (type != ANY_TYPE) {
            samples.get(type).add(micros);
        }
    }

    boolean isEmpty() {
        return !knows(ANY_TYPE);
    }

    boolean knows(int type) {
        return samples.get(type).seen > 0;
    }

    long longest() {
        return longest;
    }

    /** From all tasks if none of that type finished. */
    long draw(int type, long seed) {
        Column values = samples.get(knows(type) ? type : ANY_TYPE).values;
        return values.get(new SplittableRandom(seed).nextInt(values.size()));
    }
}
