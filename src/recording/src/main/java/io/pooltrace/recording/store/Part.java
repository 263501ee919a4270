package io.pooltrace.recording.store;

import io.pooltrace.recording.Span;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.jspecify.annotations.Nullable;

/**
 * Where the summaries or one segment lie: in a file of their own, or in a stretch of a bundle.
 *
 * @param end past the file's end if the part may grow
 * @param trailer null if the part was not complete when it was found
 */
record Part(
        File file,
        long start,
        long end,
        Header header,
        @Nullable Trailer trailer) {

    /** Returns null if the file does not hold a whole header, or not yet. */
    static @Nullable Part ofFile(File file) throws IOException {
        try (RandomAccessFile opened = new RandomAccessFile(file, "r")) {
            Header header = new BlockReader(opened, 0, Long.MAX_VALUE).header();
            return header == null
                    ? null
                    : new Part(file, 0, Long.MAX_VALUE, header, trailerBefore(opened, opened.length()));
        }
    }

    static @Nullable Trailer trailerBefore(RandomAccessFile file, long end) throws IOException {
        return end < Trailer.BYTES ? null : new BlockReader(file, end - Trailer.BYTES, end).trailer();
    }

    /** Whether a segment may hold events of the span. */
    boolean overlaps(Span span) {
        return span.overlaps(header.span().from(), trailer == null ? Long.MAX_VALUE : trailer.time());
    }
}
