package io.pooltrace.analysis.findings;

import static io.pooltrace.analysis.findings.Subject.SECOND;

import io.pooltrace.recording.Order;
import io.pooltrace.recording.Span;
import io.pooltrace.recording.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns all that the rules found into one finding for each cause. */
final class Causes {
    /** A symptom can outlast its cause by about a window. */
    private static final long AFTERMATH = 2 * SECOND;

    /** What keeps a pool from running the tasks that another waits for. */
    private static final List<String> STOPPAGES = List.of(StarvationDeadlock.ID, StuckTask.ID);

    private static final Comparator<Draft> PRESSING_FIRST = Comparator.comparing(
                    (Draft draft) -> draft.severity == Severity.NOTE)
            .thenComparing(draft -> !draft.ongoing)
            .thenComparing(draft -> draft.severity, Comparator.reverseOrder())
            .thenComparing(Draft::until, Comparator.reverseOrder());

    private Causes() {}

    /** Where two drafts explain each other, the earlier in the list is the cause. */
    static List<Draft> of(List<Draft> drafts) {
        Map<Draft.Effect, List<Draft>> candidates = new HashMap<>();
        for (Draft draft : drafts) {
            for (Draft.Effect effect : draft.effects) {
                candidates.computeIfAbsent(effect, key -> new ArrayList<>()).add(draft);
            }
        }
        addStoppages(drafts, candidates);
        Map<Draft, Draft> causeOf = new HashMap<>();
        for (int i = drafts.size() - 1; i >= 0; i--) {
            Draft symptom = drafts.get(i);
            for (Draft cause : candidates.getOrDefault(new Draft.Effect(symptom.pool.id(), symptom.id), List.of())) {
                if (accountsFor(cause, symptom) && !root(cause, causeOf).equals(symptom)) {
                    causeOf.put(symptom, cause);
                    break;
                }
            }
        }
        List<Draft> roots = new ArrayList<>();
        for (Draft draft : drafts) {
            Draft root = root(draft, causeOf);
            if (root.equals(draft)) {
                roots.add(draft);
            } else {
                root.symptoms.add(draft);
                root.severity = draft.severity.atLeast(root.severity) ? draft.severity : root.severity;
            }
        }
        Order.sort(roots, PRESSING_FIRST);
        return foldAlike(roots);
    }

    private static void addStoppages(List<Draft> drafts, Map<Draft.Effect, List<Draft>> candidates) {
        Map<Integer, List<Draft>> stoppages = new HashMap<>();
        for (Draft draft : drafts) {
            if (STOPPAGES.contains(draft.id)) {
                for (int series : draft.series) {
                    stoppages.computeIfAbsent(series, key -> new ArrayList<>()).add(draft);
                }
            }
        }
        for (Draft draft : drafts) {
            for (int awaited : draft.waitsFor) {
                candidates
                        .computeIfAbsent(new Draft.Effect(draft.pool.id(), draft.id), key -> new ArrayList<>())
                        .addAll(stoppages.getOrDefault(awaited, List.of()));
            }
        }
    }

    private static boolean accountsFor(Draft cause, Draft symptom) {
        if (cause.severity == Severity.NOTE && symptom.severity != Severity.NOTE) {
            return false;
        }
        // What goes on after its supposed cause has ended needs a finding of its own.
        if (symptom.ongoing && !cause.ongoing && symptom.until() > cause.until() + AFTERMATH) {
            return false;
        }
        return cause.spans.stream()
                .anyMatch(span -> span.overlaps(symptom.focus.from() - AFTERMATH, symptom.focus.to()));
    }

    private static Draft root(Draft draft, Map<Draft, Draft> causeOf) {
        Draft root = draft;
        for (Draft cause = causeOf.get(root); cause != null; cause = causeOf.get(root)) {
            root = cause;
        }
        return root;
    }

    /** Pools from one line of code with one fault have one cause. The most pressing speaks for them all. */
    private static List<Draft> foldAlike(List<Draft> drafts) {
        Map<List<Object>, List<Draft>> alike = new LinkedHashMap<>();
        for (Draft draft : drafts) {
            String site = draft.pool.info().site();
            List<Object> key =
                    List.of(draft.id, draft.variant, draft.pool.series.name(), site == null ? draft.pool.id() : site);
            alike.computeIfAbsent(key, unused -> new ArrayList<>()).add(draft);
        }
        List<Draft> folded = new ArrayList<>();
        for (List<Draft> same : alike.values()) {
            Draft first = same.get(0);
            int before = first.series.size();
            for (Draft other : same.subList(1, same.size())) {
                first.series.addAll(other.series);
                first.spans.add(new Span(other.since(), other.until()));
            }
            if (first.series.size() > before) {
                first.evidence("The same goes for " + Text.count(first.series.size() - before, "other pool")
                        + " from this line; the numbers are those of pool #" + first.pool.id() + ".");
            }
            folded.add(first);
        }
        return folded;
    }
}
