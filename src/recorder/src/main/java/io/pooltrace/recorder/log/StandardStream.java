package io.pooltrace.recorder.log;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** The process's standard output or error, which is the application's too and so is never closed. */
final class StandardStream extends OutputStream {
    /** A pipe keeps writes up to this size whole, so the application's own output cannot land inside a line. */
    static final int ATOMIC_BYTES = 4096;

    private final FileOutputStream out;

    StandardStream(FileDescriptor descriptor) {
        out = new FileOutputStream(descriptor);
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            out.write(bytes, offset, length);
        } catch (IOException ignored) {
            // Its reader has gone, so there is nobody to tell.
        }
    }
}
