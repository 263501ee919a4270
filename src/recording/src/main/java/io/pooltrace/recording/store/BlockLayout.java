package io.pooltrace.recording.store;

import java.util.zip.CRC32C;

/**
 * The framing of every file. Numbers are little-endian.
 *
 * <pre>
 * part:   "PTRACE\n" version:1  HEADER  (RESTART DATA*)*  TRAILER
 * block:  kind:1  length:3  crc:4  payload:length
 * </pre>
 *
 * The CRC32C covers kind, length and payload. A RESTART block begins with an absolute time and depends on nothing
 * before it. The trailer is written when a part is complete. A file of a run folder holds one part, a bundle several.
 * Blocks of any other kind, but 0, may come between header and trailer, and a reader steps over them.
 */
final class BlockLayout {
    static final byte VERSION = 2;
    static final byte[] MAGIC = {'P', 'T', 'R', 'A', 'C', 'E', '\n', VERSION};

    static final int HEADER = 1;
    static final int RESTART = 2;
    static final int DATA = 3;
    static final int TRAILER = 4;

    static final int CRC_OFFSET = 4;
    static final int HEAD_BYTES = 8;
    static final int MAX_PAYLOAD_BYTES = 4 << 20;

    private BlockLayout() {}

    /** Fills in the head of a block whose payload is in place. */
    static void seal(byte[] block, int kind) {
        int length = block.length - HEAD_BYTES;
        if (length > MAX_PAYLOAD_BYTES) {
            throw new IllegalArgumentException("a block of " + length + " bytes is too large");
        }
        putInt(block, 0, kind | length << 8);
        putInt(block, CRC_OFFSET, checksum(block, 0, length));
    }

    static int checksum(byte[] bytes, int offset, int payloadLength) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, offset, CRC_OFFSET);
        crc.update(bytes, offset + HEAD_BYTES, payloadLength);
        return (int) crc.getValue();
    }

    static void putInt(byte[] bytes, int offset, int value) {
        bytes[offset] = (byte) value;
        bytes[offset + 1] = (byte) (value >>> 8);
        bytes[offset + 2] = (byte) (value >>> 16);
        bytes[offset + 3] = (byte) (value >>> 24);
    }
}
