/**
 * Reads the payloads of format 1, and gives today's events and summaries. Nothing writes that format any more, so this
 * package changes only to follow those types. {@link io.pooltrace.recording.format1.Format1} is its one door, and no
 * class of it is loaded until such a file is met.
 */
@NullMarked
package io.pooltrace.recording.format1;

import org.jspecify.annotations.NullMarked;
