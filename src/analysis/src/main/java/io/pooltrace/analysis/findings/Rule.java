package io.pooltrace.analysis.findings;

import java.util.List;

/** Looks for one kind of fault. A rule keeps no state, and takes time in proportion to what it reads. */
interface Rule {
    /** Adds what it finds in one series to {@code found}. */
    void examine(PoolHistory pool, List<FindingBuilder> found);
}
