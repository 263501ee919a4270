/**
 * Turns what application threads wrote into events and summaries. All of it runs on the recorder's thread. Times named
 * {@code micros} count from the session's start; those named {@code time} count from the epoch.
 */
@NullMarked
package io.pooltrace.recorder.stream;

import org.jspecify.annotations.NullMarked;
