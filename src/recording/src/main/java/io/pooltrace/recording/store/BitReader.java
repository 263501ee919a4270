package io.pooltrace.recording.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads the codes of {@link BitWriter} from the payload of a block. */
class BitReader {
    /** How many bytes must follow a payload in its array, since bits are fetched a word at a time. */
    static final int SLACK_BYTES = Long.BYTES;

    private ByteBuffer bytes = ByteBuffer.allocate(SLACK_BYTES);
    private int position;
    private int limit;

    final void load(byte[] array, int offset, int length) {
        bytes = ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
        position = offset * Byte.SIZE;
        limit = (offset + length) * Byte.SIZE;
    }

    final int remainingBits() {
        return limit - position;
    }

    private long peek() {
        return bytes.getLong(position >>> 3) >>> (position & 7);
    }

    final long bits(int count) throws DamageException {
        if (count > remainingBits()) {
            throw DamageException.invalid("block");
        }
        long value = peek() & BitWriter.mask(count);
        position += count;
        return value;
    }

    final boolean flag() throws DamageException {
        return bits(1) != 0;
    }

    final long low(int count) throws DamageException {
        return count <= BitWriter.MAX_BITS
                ? bits(count)
                : bits(Integer.SIZE) | bits(count - Integer.SIZE) << Integer.SIZE;
    }

    final long number() throws DamageException {
        int zeros = Long.numberOfTrailingZeros(peek());
        if (zeros >= BitWriter.NUMBER_ESCAPE) {
            bits(BitWriter.NUMBER_ESCAPE);
            return low(Long.SIZE);
        }
        return (bits(2 * zeros + 1) >>> (zeros + 1) | 1L << zeros) - 1;
    }

    /** A number that the writer knew to be from 0 to {@code max}. */
    final int numberUpTo(int max, String what) throws DamageException {
        long value = number();
        if (value < 0 || value > max) {
            throw DamageException.invalid(what);
        }
        return (int) value;
    }

    final <T> T oneOf(T[] choices) throws DamageException {
        return choices[numberUpTo(choices.length - 1, "choice")];
    }

    final long amount() throws DamageException {
        int length = (int) bits(BitWriter.LENGTH_BITS);
        if (length == BitWriter.LENGTH_ESCAPE) {
            length += (int) bits(BitWriter.LONG_LENGTH_BITS);
            if (length > Long.SIZE) {
                throw DamageException.invalid("amount");
            }
        }
        return length == 0 ? 0 : low(length - 1) | 1L << (length - 1);
    }

    final long signedNumber() throws DamageException {
        return unzigzag(number());
    }

    final long signedAmount() throws DamageException {
        return unzigzag(amount());
    }

    final int signedInt() throws DamageException {
        return (int) signedAmount();
    }

    private static long unzigzag(long value) {
        return value >>> 1 ^ -(value & 1);
    }
}
