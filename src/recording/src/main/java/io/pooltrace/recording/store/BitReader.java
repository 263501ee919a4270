package io.pooltrace.recording.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads the codes of {@link BitWriter} from the payload of a block. */
public class BitReader {
    /** How many bytes must follow a payload in its array, since bits are fetched a word at a time. */
    static final int SLACK_BYTES = Long.BYTES;

    /** What eight bytes hold from any offset on. */
    private static final int MAX_BITS = 57;

    private ByteBuffer bytes = ByteBuffer.allocate(SLACK_BYTES);
    private int position;
    private int limit;

    final void load(byte[] array, int offset, int length) {
        bytes = ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
        position = offset * Byte.SIZE;
        limit = (offset + length) * Byte.SIZE;
    }

    /** Goes on where another reader stands. */
    public final void load(BitReader other) {
        bytes = other.bytes;
        position = other.position;
        limit = other.limit;
    }

    /** Keeps reading within the next so many bits. Returns what to give to {@link #leave}. */
    final int enter(long count) throws DamageException {
        if (count < 0 || count > remainingBits()) {
            throw DamageException.invalid("size");
        }
        int outerLimit = limit;
        limit = position + (int) count;
        return outerLimit;
    }

    /** Steps over the rest of what was entered. */
    final void leave(int outerLimit) {
        position = limit;
        limit = outerLimit;
    }

    public final int remainingBits() {
        return limit - position;
    }

    private long peek() {
        return bytes.getLong(position >>> 3) >>> (position & 7);
    }

    public final long bits(int count) throws DamageException {
        if (count > remainingBits()) {
            throw DamageException.invalid("block");
        }
        long value = peek() & BitWriter.mask(count);
        position += count;
        return value;
    }

    public final boolean flag() throws DamageException {
        return bits(1) != 0;
    }

    public final long low(int count) throws DamageException {
        return count <= MAX_BITS ? bits(count) : bits(Integer.SIZE) | bits(count - Integer.SIZE) << Integer.SIZE;
    }

    public final long number() throws DamageException {
        int zeros = Long.numberOfTrailingZeros(peek());
        if (zeros >= BitWriter.NUMBER_ESCAPE) {
            bits(BitWriter.NUMBER_ESCAPE);
            return low(Long.SIZE);
        }
        return (bits(2 * zeros + 1) >>> (zeros + 1) | 1L << zeros) - 1;
    }

    /** A number that the writer knew to be from 0 to {@code max}. */
    public final int numberUpTo(int max, String what) throws DamageException {
        long value = number();
        if (value < 0 || value > max) {
            throw DamageException.invalid(what);
        }
        return (int) value;
    }

    public final long amount() throws DamageException {
        int length = (int) bits(BitWriter.LENGTH_BITS);
        if (length == BitWriter.LENGTH_ESCAPE) {
            length += (int) bits(BitWriter.LONG_LENGTH_BITS);
            if (length > Long.SIZE) {
                throw DamageException.invalid("amount");
            }
        }
        return length == 0 ? 0 : low(length - 1) | 1L << (length - 1);
    }

    public final long signedNumber() throws DamageException {
        return unzigzag(number());
    }

    public final long signedAmount() throws DamageException {
        return unzigzag(amount());
    }

    public final int signedInt() throws DamageException {
        return (int) signedAmount();
    }

    static long unzigzag(long value) {
        return value >>> 1 ^ -(value & 1);
    }
}
