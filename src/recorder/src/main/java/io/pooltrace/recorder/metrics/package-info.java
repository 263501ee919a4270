/** The Prometheus endpoint. None of it is loaded without the {@code metrics} option. */
@NullMarked
package io.pooltrace.recorder.metrics;

import org.jspecify.annotations.NullMarked;
