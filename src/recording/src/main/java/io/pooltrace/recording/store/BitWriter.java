package io.pooltrace.recording.store;

import io.pooltrace.capture.base.NotInlined;
import java.util.Arrays;

/**
 * Builds the payload of a block, lowest bit first. Every code takes any {@code long}; they differ in which values
 * are short. {@link BitReader} has the matching methods.
 */
class BitWriter {
    /** The most bits that one call may write, which is what a reader can take from eight bytes at any offset. */
    static final int MAX_BITS = 57;

    /** A number with this many leading zero bits is followed by its value in full. */
    static final int NUMBER_ESCAPE = 28;

    static final int LENGTH_BITS = 4;
    static final int LENGTH_ESCAPE = (1 << LENGTH_BITS) - 1;
    static final int LONG_LENGTH_BITS = 6;

    private byte[] bytes = new byte[512];
    private int size = BlockLayout.HEAD_BYTES;
    private long pending;
    private int pendingBits;

    /** {@code value} must fit {@code count} bits. */
    final void bits(long value, int count) {
        int total = pendingBits + count;
        long word = pending | value << pendingBits;
        if (total >= Long.SIZE) {
            store(word);
            word = value >>> (Long.SIZE - pendingBits);
            total -= Long.SIZE;
        }
        pending = word;
        pendingBits = total;
    }

    private void store(long word) {
        if (size + Long.BYTES > bytes.length) {
            bytes = Arrays.copyOf(bytes, bytes.length * 2);
        }
        BlockLayout.putInt(bytes, size, (int) word);
        BlockLayout.putInt(bytes, size + Integer.BYTES, (int) (word >>> Integer.SIZE));
        size += Long.BYTES;
    }

    /** Returns {@code value}, so that a caller can branch on what it wrote. */
    final boolean flag(boolean value) {
        bits(value ? 1 : 0, 1);
        return value;
    }

    /** The lowest {@code count} bits of {@code value}, up to all 64. */
    final void low(long value, int count) {
        int first = Math.min(count, Integer.SIZE);
        bits(value & mask(first), first);
        bits(value >>> first & mask(count - first), count - first);
    }

    /** Elias gamma code, for what is mostly tiny: 0 takes one bit, 1 and 2 take three. */
    final void number(long value) {
        if (value >= 0 && value < mask(NUMBER_ESCAPE)) {
            int zeros = length(value + 1) - 1;
            bits((((value + 1) & mask(zeros)) << 1 | 1) << zeros, 2 * zeros + 1);
        } else {
            bits(0, NUMBER_ESCAPE);
            low(value, Long.SIZE);
        }
    }

    /** The length and then all bits but the leading one, for values of any size: 0 takes four bits, 1,000 thirteen. */
    final void amount(long value) {
        amountAfter(0, 0, value);
    }

    /** An amount after up to 40 other bits, in one step. */
    final void amountAfter(long prefix, int prefixBits, long value) {
        int length = length(value);
        int rest = length(value >>> 1);
        if (length < LENGTH_ESCAPE) {
            long code = (value & ~(1L << rest)) << LENGTH_BITS | length;
            bits(code << prefixBits | prefix, prefixBits + LENGTH_BITS + rest);
        } else {
            long code = (long) (length - LENGTH_ESCAPE) << LENGTH_BITS | LENGTH_ESCAPE;
            bits(code << prefixBits | prefix, prefixBits + LENGTH_BITS + LONG_LENGTH_BITS);
            low(value, rest);
        }
    }

    /** {@link #amountAfter} for each value's step from the one before it. */
    @NotInlined
    final void stepsAfter(long prefix, int prefixBits, long[] values, int from, int to) {
        for (int i = from; i < to; i++) {
            amountAfter(prefix, prefixBits, values[i] - values[i - 1]);
        }
    }

    final void signedNumber(long value) {
        number(zigzag(value));
    }

    final void signedAmount(long value) {
        amount(zigzag(value));
    }

    /** The size of the block so far, to within a word. */
    final int size() {
        return size;
    }

    /** Returns the finished block and begins the next. */
    final byte[] seal(int kind) {
        int length = size + (pendingBits + Byte.SIZE - 1) / Byte.SIZE;
        store(pending);
        byte[] block = Arrays.copyOf(bytes, length);
        size = BlockLayout.HEAD_BYTES;
        pending = 0;
        pendingBits = 0;
        BlockLayout.seal(block, kind);
        return block;
    }

    static int length(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }

    static long mask(int count) {
        return (1L << count) - 1;
    }

    private static long zigzag(long value) {
        return value << 1 ^ value >> (Long.SIZE - 1);
    }
}
