package io.pooltrace.capture.buffer;

import org.jspecify.annotations.Nullable;

/** The memory of one chunk. Record {@code n} has the words {@code 2n} and {@code 2n + 1}, and object {@code n}. */
final class Page {
    private static final int BYTES_A_RECORD = 2 * Long.BYTES + Integer.BYTES;

    /** The arrays' headers, this object and its chunk. */
    private static final int OVERHEAD_BYTES = 128;

    final long[] words;
    final @Nullable Object[] objects;

    Page(int records) {
        words = new long[2 * records];
        objects = new Object[records];
    }

    static int bytes(int records) {
        return records * BYTES_A_RECORD + OVERHEAD_BYTES;
    }
}
