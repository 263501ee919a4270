package io.pooltrace.recording.store;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;

/** A part that is open for reading. */
final class PartReader implements AutoCloseable {
    private final Part part;
    private final BlockReader blocks;
    private RandomAccessFile file;

    private PartReader(Part part, RandomAccessFile file) {
        this.part = part;
        this.file = file;
        blocks = new BlockReader(file, part.start(), part.end());
    }

    /** Opens it at the last restart point before {@code since}. */
    static PartReader open(Part part, long since) throws IOException {
        PartReader reader = new PartReader(part, new RandomAccessFile(part.file(), "r"));
        try {
            FieldReader.required(reader.blocks.header());
            if (since > part.header().span().from()) {
                reader.blocks.skipToRestartBefore(since);
            }
            return reader;
        } catch (IOException e) {
            reader.close();
            throw e;
        }
    }

    Part part() {
        return part;
    }

    BlockReader blocks() {
        return blocks;
    }

    /** Goes on in the file that now has the part's name, which differs if the writer has restored a deleted one. */
    void reopen() {
        try {
            RandomAccessFile current = new RandomAccessFile(part.file(), "r");
            close();
            file = current;
            blocks.switchTo(current);
        } catch (FileNotFoundException ignored) {
            // It was rotated away. What is open stays readable.
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException ignored) {
            // Nothing was written.
        }
    }
}
