package io.pooltrace.recording.store;

import io.pooltrace.recording.Summary;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the summaries of one part, superseded ones included. */
final class SummaryDecoder {
    private final BlockReader blocks;
    private final Format.Summaries summaries;
    private boolean inBlock;
    private int lastBytes;

    SummaryDecoder(BlockReader blocks) {
        this.blocks = blocks;
        summaries = blocks.format().summaries();
    }

    /** Returns null if no whole block is left. */
    @Nullable
    Summary next() throws IOException {
        while (inBlock || nextBlock()) {
            int before = summaries.remainingBits();
            Summary summary = summaries.next();
            if (summary != null) {
                lastBytes = (before - summaries.remainingBits()) / Byte.SIZE + 1;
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
        if (inBlock) {
            summaries.load(blocks.payload(), blocks.isRestart());
        }
        return inBlock;
    }
}
