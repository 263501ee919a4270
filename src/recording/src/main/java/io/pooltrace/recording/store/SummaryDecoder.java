package io.pooltrace.recording.store;

import io.pooltrace.recording.Summary;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the summaries of one part, superseded ones included. */
final class SummaryDecoder {
    private final BlockReader blocks;
    private SummaryCodec codec = new SummaryCodec();
    private boolean inBlock;
    private int lastBytes;

    SummaryDecoder(BlockReader blocks) {
        this.blocks = blocks;
    }

    /** Returns null if no whole block is left. */
    @Nullable
    Summary next() throws IOException {
        while (inBlock || nextBlock()) {
            FieldReader in = blocks.fields();
            int before = in.remainingBits();
            Summary summary = codec.read(in);
            if (summary != null) {
                lastBytes = (before - in.remainingBits()) / Byte.SIZE + 1;
                return summary;
            }
            inBlock = false;
        }
        return null;
    }

    /** The room that the last summary took in the file. */
    int lastBytes() {
        return lastBytes;
    }

    private boolean nextBlock() throws IOException {
        inBlock = blocks.nextData();
        if (inBlock && blocks.isRestart()) {
            codec = new SummaryCodec();
        }
        return inBlock;
    }
}
