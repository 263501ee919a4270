/**
 * The recording on disk. {@link io.pooltrace.recording.store.RecordingWriter} writes it and {@link
 * io.pooltrace.recording.store.Recording} reads it; docs/recording.md describes it.
 *
 * <p>Files are used through {@link java.io.RandomAccessFile}, never a channel: an interrupt closes a channel, and a
 * channel copies through direct buffers that count against the application's limit.
 */
@NullMarked
package io.pooltrace.recording.store;

import org.jspecify.annotations.NullMarked;
