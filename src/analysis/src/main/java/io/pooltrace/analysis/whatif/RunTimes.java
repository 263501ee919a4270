package io.pooltrace.analysis.whatif;

import io.pooltrace.recording.TaskKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Numbered samples of run times, for tasks that have none to draw from: one for each type, and then for each phase. */
final class RunTimes {
    static final int ANY_TYPE = 0;
    static final int TYPE_BITS = 7;

    /** Further types share the sample of all tasks. */
    static final int MOST_TYPES = 1 << TYPE_BITS;

    private final Map<String, Integer> numbers = new HashMap<>();
    private final List<Reservoir> types = new ArrayList<>(List.of(new Reservoir()));

    /** The phases' samples, end to end. */
    private final CompactLongList phaseRuns = new CompactLongList();

    private final CompactLongList phaseEnds = new CompactLongList();
    private TaskKind lastKind = TaskKind.UNKNOWN;
    private int lastNumber;
    private long longest;

    int typeOf(TaskKind kind) {
        if (!kind.type().equals(lastKind.type())) {
            if (types.size() < MOST_TYPES && numbers.putIfAbsent(kind.type(), types.size()) == null) {
                types.add(new Reservoir());
            }
            lastKind = kind;
            lastNumber = numbers.getOrDefault(kind.type(), ANY_TYPE);
        }
        return lastNumber;
    }

    void add(int type, long micros) {
        longest = Math.max(longest, micros);
        types.get(ANY_TYPE).add(micros);
        if (type != ANY_TYPE) {
            types.get(type).add(micros);
        }
    }

    /** Returns the number to draw from it by. */
    int addPhase(Reservoir sample) {
        for (int i = 0; i < sample.size(); i++) {
            phaseRuns.add(sample.get(i));
        }
        phaseEnds.add(phaseRuns.size());
        return MOST_TYPES + phaseEnds.size() - 1;
    }

    boolean knows(int type) {
        return types.get(type).size() > 0;
    }

    long longest() {
        return longest;
    }

    /** For a type of which no task finished, it draws from all tasks. */
    long draw(int sample, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        if (sample < MOST_TYPES) {
            Reservoir runs = types.get(knows(sample) ? sample : ANY_TYPE);
            return runs.get(random.nextInt(runs.size()));
        }
        int phase = sample - MOST_TYPES;
        return phaseRuns.get(
                random.nextInt(phase == 0 ? 0 : (int) phaseEnds.get(phase - 1), (int) phaseEnds.get(phase)));
    }
}
