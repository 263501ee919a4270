package io.pooltrace.analysis.findings;

import io.pooltrace.analysis.RunHistory;
import java.util.List;

/**
 * The findings of a history.
 *
 * @param findings ongoing ones first, then the worst first
 * @param healthy whether nothing is above a note and every rejection is accounted for
 * @param verdict one sentence on the whole
 * @param checked sentences on what was looked at, and what could not be
 */
public record Diagnosis(List<Finding> findings, boolean healthy, String verdict, List<String> checked) {
    public static Diagnosis of(RunHistory history) {
        return new Diagnosis(List.of(), false, "No rule has been applied.", List.of());
    }
}
