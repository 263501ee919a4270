package io.pooltrace.recording.store;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Writes a trace id in full. Most are lower-case hex, and take four bits a digit. */
final class TraceCodec {
    private static final int NONE = 0;
    private static final int HEX = 1;
    private static final int TEXT = 2;
    private static final int DIGIT_BITS = 4;
    private static final int MAX_DIGITS = 128;

    /** A digit's value by its character, else -1. A table, since digits and letters alternate at random. */
    private static final byte[] VALUES = new byte[128];

    private static final String DIGITS = "0123456789abcdef";

    static {
        for (int character = 0; character < VALUES.length; character++) {
            VALUES[character] = (byte) DIGITS.indexOf(character);
        }
    }

    private TraceCodec() {}

    static void write(BitWriter out, @Nullable String trace) {
        if (trace == null) {
            out.number(NONE);
        } else if (!writeIfHex(out, trace)) {
            out.number(TEXT);
            out.bytes(FieldWriter.utf8(trace), 0);
        }
    }

    private static boolean writeIfHex(BitWriter out, String trace) {
        int start = out.position();
        int length = trace.length();
        if (length > MAX_DIGITS) {
            return false;
        }
        out.number(HEX);
        out.number(length);
        int characters = 0;
        long values = 0;
        for (int from = 0; from < length; from += Long.SIZE / DIGIT_BITS) {
            int count = Math.min(Long.SIZE / DIGIT_BITS, length - from);
            long word = 0;
            for (int i = 0; i < count; i++) {
                char character = trace.charAt(from + i);
                long value = VALUES[character & (VALUES.length - 1)];
                characters |= character;
                values |= value;
                word |= (value & 0xf) << (DIGIT_BITS * i);
            }
            out.bits(word, DIGIT_BITS * count);
        }
        boolean hex = characters < VALUES.length && values >= 0;
        if (!hex) {
            out.truncate(start);
        }
        return hex;
    }

    static @Nullable String read(BitReader in) throws DamageException {
        int form = in.numberUpTo(TEXT, "trace id");
        if (form != HEX) {
            return form == NONE ? null : new String(FieldReader.utf8(in, new byte[0], 0), StandardCharsets.UTF_8);
        }
        char[] digits = new char[in.numberUpTo(MAX_DIGITS, "trace id")];
        for (int i = 0; i < digits.length; i++) {
            digits[i] = DIGITS.charAt((int) in.bits(DIGIT_BITS));
        }
        return new String(digits);
    }
}
