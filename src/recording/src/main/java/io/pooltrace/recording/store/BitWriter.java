package io.pooltrace.recording.store;

import io.pooltrace.capture.base.NotInlined;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Builds the payload of a block, lowest bit first. Every code takes any {@code long}; they differ in which values
 * are short. {@link BitReader} has the matching methods.
 */
class BitWriter {
    /** A number with this many leading zero bits is followed by its value in full. */
    static final int NUMBER_ESCAPE = 28;

    static final int LENGTH_BITS = 4;
    static final int LENGTH_ESCAPE = (1 << LENGTH_BITS) - 1;
    static final int LONG_LENGTH_BITS = 6;

    /** The word at the position is zero from there up. Later words hold anything. */
    private long[] words = new long[32];

    private int position;

    /** How many bits have been written. */
    final int position() {
        return position;
    }

    /** There is room for a {@link #put} at any position before this one. */
    final int roomUntil() {
        return (words.length - 1) * Long.SIZE;
    }

    /** Like {@link #bits}, without a branch, for a caller that knows there is room. */
    final void put(long value, int count) {
        long[] target = words;
        int at = position;
        target[at >>> 6] |= value << at;
        // Two shifts, because Java takes a shift by 64 for one by 0.
        target[(at >>> 6) + 1] = value >>> 1 >>> ~at;
        position = at + count;
    }

    /** {@code value} must fit {@code count} bits, which may be all 64. */
    final void bits(long value, int count) {
        if (position >= roomUntil()) {
            grow();
        }
        put(value, count);
    }

    @NotInlined
    private void grow() {
        words = Arrays.copyOf(words, 2 * words.length);
    }

    /** Returns {@code value}, so that a caller can branch on what it wrote. */
    final boolean flag(boolean value) {
        bits(value ? 1 : 0, 1);
        return value;
    }

    /** The lowest {@code count} bits of {@code value}, up to all 64. */
    final void low(long value, int count) {
        bits(count == Long.SIZE ? value : value & mask(count), count);
    }

    /** Elias gamma code, for what is mostly tiny: 0 takes one bit, 1 and 2 take three. */
    @NotInlined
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
    @NotInlined
    final void amount(long value) {
        int length = length(value);
        int rest = length(value >>> 1);
        if (length < LENGTH_ESCAPE) {
            bits((value & mask(rest)) << LENGTH_BITS | length, LENGTH_BITS + rest);
        } else {
            bits((long) (length - LENGTH_ESCAPE) << LENGTH_BITS | LENGTH_ESCAPE, LENGTH_BITS + LONG_LENGTH_BITS);
            low(value, rest);
        }
    }

    final void signedNumber(long value) {
        number(zigzag(value));
    }

    final void signedAmount(long value) {
        amount(zigzag(value));
    }

    /** How many bytes there are from {@code from} on, and then each. */
    final void bytes(byte[] bytes, int from) {
        number(bytes.length - from);
        for (int i = from; i < bytes.length; i++) {
            bits(bytes[i] & 0xff, Byte.SIZE);
        }
    }

    /** Takes back the bits from the position {@code start} on. */
    final void truncate(int start) {
        words[start >>> 6] &= mask(start % Long.SIZE);
        position = start;
    }

    /** Moves the bits from the position {@code start} on to the end of another writer. */
    @NotInlined
    final void moveTo(BitWriter target, int start) {
        for (int at = start; at < position; at += Long.SIZE) {
            long next = words[Math.min(words.length - 1, (at >>> 6) + 1)];
            target.low(words[at >>> 6] >>> at | next << 1 << ~at, Math.min(Long.SIZE, position - at));
        }
        truncate(start);
    }

    /** The size of the block so far. */
    final int size() {
        return BlockLayout.HEAD_BYTES + (position + Byte.SIZE - 1) / Byte.SIZE;
    }

    /** Returns the finished block and begins the next. */
    final byte[] seal(int kind) {
        ByteBuffer block = ByteBuffer.allocate(size()).order(ByteOrder.LITTLE_ENDIAN);
        int whole = position / Long.SIZE;
        for (int i = 0; i < whole; i++) {
            block.putLong(BlockLayout.HEAD_BYTES + i * Long.BYTES, words[i]);
        }
        long last = words[whole];
        for (int at = BlockLayout.HEAD_BYTES + whole * Long.BYTES; at < block.capacity(); at++) {
            block.put(at, (byte) last);
            last >>>= Byte.SIZE;
        }
        truncate(0);
        BlockLayout.seal(block.array(), kind);
        return block.array();
    }

    static int length(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }

    static long mask(int count) {
        return (1L << count) - 1;
    }

    static long zigzag(long value) {
        return value << 1 ^ value >> (Long.SIZE - 1);
    }
}
