package io.pooltrace.recording.store;

/**
 * Encoded events on their way to a file.
 *
 * @param first the time of the first event
 * @param last the time of the last
 */
record DetailBlock(byte[] bytes, long first, long last) {
    /** Takes finished blocks. */
    interface Output {
        /** Returns false if it has no room, and the block is lost. */
        boolean offer(DetailBlock block);
    }

    boolean isRestart() {
        return bytes[0] == BlockLayout.RESTART;
    }
}
