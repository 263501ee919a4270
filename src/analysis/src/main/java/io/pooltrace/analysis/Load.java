package io.pooltrace.analysis;

import io.pooltrace.recording.Order;
import io.pooltrace.recording.Summary.KindLoad;
import io.pooltrace.recording.TaskKind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the tasks of one type, or from one submit site, asked of a pool. */
public record Load(
        String name,
        long submitted,
        long rejected,
        long finished,
        long failed,
        long waitMicros,
        long runMicros,
        long maxRunMicros) {

    /** Adds up the kinds of each name, the most worker time first. A kind whose name is null is left out. */
    public static List<Load> rank(List<KindLoad> kinds, Function<TaskKind, @Nullable String> naming) {
        Map<String, Load> byName = new HashMap<>();
        for (KindLoad kind : kinds) {
            String name = naming.apply(kind.kind());
            if (name != null) {
                byName.merge(name, of(name, kind), Load::plus);
            }
        }
        Comparator<Load> lightestFirst = Comparator.comparingLong(Load::runMicros)
                .thenComparingLong(Load::waitMicros)
                .thenComparingLong(Load::submitted);
        return Order.sorted(byName.values(), lightestFirst.reversed().thenComparing(Load::name));
    }

    private static Load of(String name, KindLoad kind) {
        return new Load(
                name,
                kind.submitted(),
                kind.rejected(),
                kind.finished(),
                kind.failed(),
                kind.waitMicros(),
                kind.runMicros(),
                kind.maxRunMicros());
    }

    private Load plus(Load other) {
        return new Load(
                name,
                submitted + other.submitted,
                rejected + other.rejected,
                finished + other.finished,
                failed + other.failed,
                waitMicros + other.waitMicros,
                runMicros + other.runMicros,
                Math.max(maxRunMicros, other.maxRunMicros));
    }
}
