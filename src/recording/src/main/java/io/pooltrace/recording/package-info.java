/**
 * What a recording holds. Every time is in microseconds since the epoch and every duration in microseconds. A number
 * that is not known is {@link io.pooltrace.recording.Event#UNKNOWN}, and unknown text is null.
 */
@NullMarked
package io.pooltrace.recording;

import org.jspecify.annotations.NullMarked;
