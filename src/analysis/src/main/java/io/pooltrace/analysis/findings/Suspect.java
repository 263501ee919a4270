package io.pooltrace.analysis.findings;

import io.pooltrace.analysis.Load;
import io.pooltrace.capture.base.Sites;
import io.pooltrace.recording.Summary.KindLoad;
import io.pooltrace.recording.TaskKind;
import io.pooltrace.recording.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of one type that weigh most by some measure.
 *
 * @param site the heaviest among their sampled submit sites
 * @param share their type's part of the whole weight
 * @param alone whether all tasks were of this type, and all sampled ones from this site
 */
record Suspect(String type, @Nullable String site, double share, boolean alone) {
    /** Null if no task of a known type has any weight. */
    static @Nullable Suspect among(List<KindLoad> kinds, ToLongFunction<Load> weight) {
        List<Load> types = Load.rank(kinds, TaskKind::type);
        Load heaviest = heaviest(types, weight);
        if (heaviest == null || heaviest.name().equals(TaskKind.UNKNOWN.type())) {
            return null;
        }
        long all = types.stream()
                .mapToLong(load -> Math.max(0, weight.applyAsLong(load)))
                .sum();
        return ofType(heaviest.name(), kinds, weight, (double) weight.applyAsLong(heaviest) / all);
    }

    static Suspect ofType(String type, List<KindLoad> kinds, ToLongFunction<Load> weight, double share) {
        List<Load> sites = Load.rank(kinds, kind -> kind.type().equals(type) ? kind.site() : null);
        Load site = heaviest(sites, weight);
        // With one sampled site, the submissions that were not sampled most likely came from there too.
        return new Suspect(
                type,
                site != null ? site.name() : sites.size() == 1 ? sites.get(0).name() : null,
                share,
                share >= 1 && sites.size() <= 1);
    }

    private static @Nullable Load heaviest(List<Load> loads, ToLongFunction<Load> weight) {
        return loads.stream()
                .filter(load -> weight.applyAsLong(load) > 0)
                .max(Comparator.comparingLong(weight))
                .orElse(null);
    }

    /** Whether its type or its site is the application's own, and so means something to the reader. */
    boolean isOfApplication() {
        return isApplication(type.replace("$$Lambda", "")) || (site != null && isApplication(site));
    }

    private static boolean isApplication(String name) {
        return Sites.isApplication(new StackTraceElement(name, "", null, -1));
    }

    static @Nullable String siteOf(@Nullable Suspect suspect) {
        return suspect == null ? null : suspect.site;
    }

    /** As {@code Checkout tasks from Orders.place:25}. */
    String tasks() {
        if (Phrases.isLambda(type)) {
            return "tasks from " + (site == null ? Phrases.task(type) : Phrases.place(site));
        }
        return Phrases.task(type) + " tasks" + (site == null ? "" : " from " + Phrases.place(site));
    }

    /** As {@code 80% of the arrivals: Checkout tasks, above all from Orders.place:25 (sampled).} */
    String madeUp(String whole) {
        return Text.percent(share, 1) + " of " + whole + ": "
                + (Phrases.isLambda(type) ? Phrases.task(type) : Phrases.task(type) + " tasks")
                + (site != null ? ", above all from " + Phrases.place(site) + " (sampled)." : ".");
    }
}
