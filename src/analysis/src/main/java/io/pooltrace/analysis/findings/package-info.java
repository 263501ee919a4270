/** What is wrong with a run's pools: one rule for each finding, all reading only summaries. */
@NullMarked
package io.pooltrace.analysis.findings;

import org.jspecify.annotations.NullMarked;
