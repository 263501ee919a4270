/**
 * Turns a session's records into events and summaries, on the recorder's thread. Each record says all that its event
 * does, so threads are read one at a time, in slices of time, and nothing is matched up afterwards.
 */
@NullMarked
package io.pooltrace.recorder.stream;

import org.jspecify.annotations.NullMarked;
