package io.pooltrace.recording.store;

import io.pooltrace.recording.Span;

/**
 * A span whose detail should outlast rotation.
 *
 * @param moment when it was noticed. If there is no room for all of the span, what is nearest to this is kept.
 */
record KeptSpan(Span span, long moment) {}
