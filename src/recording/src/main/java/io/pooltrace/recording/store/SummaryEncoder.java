package io.pooltrace.recording.store;

import io.pooltrace.recording.Summary;

/** Turns summaries into blocks. Its first block is a restart point. */
final class SummaryEncoder {
    private static final int BLOCK_BYTES = 4 << 10;
    private static final int STRETCH_BYTES = 1 << 20;
    private static final int MAX_WEIGHT = 4 << 20;

    private FieldWriter out = new FieldWriter();
    private SummaryCodec codec = new SummaryCodec();
    private long bytesSinceRestart;
    private boolean empty = true;

    void add(Summary summary) {
        if (empty && bytesSinceRestart == 0) {
            out.restartAt(summary.time());
        }
        empty = false;
        codec.write(out, summary);
    }

    boolean isEmpty() {
        return empty;
    }

    boolean isFull() {
        return out.block.size() >= BLOCK_BYTES;
    }

    /** Returns what was added since the last call, which must be something. */
    byte[] seal() {
        byte[] block = out.sealBlock(bytesSinceRestart == 0 ? BlockLayout.RESTART : BlockLayout.DATA);
        empty = true;
        bytesSinceRestart += block.length;
        if (bytesSinceRestart >= STRETCH_BYTES || out.weight() >= MAX_WEIGHT) {
            out = new FieldWriter();
            codec = new SummaryCodec();
            bytesSinceRestart = 0;
        }
        return block;
    }
}
