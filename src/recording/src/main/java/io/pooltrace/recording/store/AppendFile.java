package io.pooltrace.recording.store;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;

/** A file that grows by whole blocks: a write that fails is taken back, and can be tried again. */
final class AppendFile implements Closeable {
    private static final int COPY_BYTES = 8 << 10;

    /** There an open file can be neither renamed nor replaced. */
    private static final boolean WINDOWS = File.separatorChar == '\\';

    private final RunFolder folder;
    private final String name;
    private RandomAccessFile file;
    private long length;

    private AppendFile(RunFolder folder, String name) throws IOException {
        this.folder = folder;
        this.name = name;
        file = folder.open(name);
    }

    /** Leaves no file behind if the first bytes cannot be written. */
    static AppendFile create(RunFolder folder, String name, byte[] first) throws IOException {
        AppendFile created = new AppendFile(folder, name);
        boolean written = false;
        try {
            created.file.setLength(0);
            created.append(first);
            written = true;
            return created;
        } finally {
            if (!written) {
                created.discard();
            }
        }
    }

    /** A file to fill and then pass to {@link #replaceWith}. */
    AppendFile newDraft(byte[] first) throws IOException {
        return create(folder, name + RunFolder.TEMPORARY_SUFFIX, first);
    }

    long length() {
        return length;
    }

    void append(byte[] bytes) throws IOException {
        append(bytes, bytes.length);
    }

    private void append(byte[] bytes, int count) throws IOException {
        file.seek(length);
        try {
            folder.write(file, bytes, count);
        } catch (IOException e) {
            file.setLength(length);
            throw e;
        }
        length += count;
    }

    /** A reader of the blocks after the header, which also sees those appended later. */
    BlockReader blocks() throws IOException {
        BlockReader blocks = new BlockReader(file, 0, Long.MAX_VALUE);
        FieldReader.required(blocks.header());
        return blocks;
    }

    /** Readers see all of the old content or all of the new. */
    void replaceWith(AppendFile draft) throws IOException {
        if (WINDOWS) {
            file.close();
            draft.file.close();
        }
        try {
            Files.move(folder.file(draft.name).toPath(), folder.file(name).toPath(), StandardCopyOption.ATOMIC_MOVE);
            RandomAccessFile old = file;
            file = draft.file;
            length = draft.length;
            draft.file = old;
        } finally {
            if (WINDOWS) {
                file = folder.open(name);
            }
        }
        draft.close();
    }

    boolean isDeleted() {
        return !folder.file(name).exists();
    }

    /** Brings a deleted file back, from the content that lives on while it is open. */
    void restore() throws IOException {
        AppendFile draft = newDraft(new byte[0]);
        try {
            byte[] buffer = new byte[COPY_BYTES];
            file.seek(0);
            while (draft.length < length) {
                int count = (int) Math.min(buffer.length, length - draft.length);
                file.readFully(buffer, 0, count);
                draft.append(buffer, count);
            }
            replaceWith(draft);
        } finally {
            draft.discard();
        }
    }

    void discard() throws IOException {
        close();
        folder.file(name).delete();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
