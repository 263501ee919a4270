/** What a run's summaries add up to. Nothing here does I/O. */
@NullMarked
package io.pooltrace.analysis;

import org.jspecify.annotations.NullMarked;
