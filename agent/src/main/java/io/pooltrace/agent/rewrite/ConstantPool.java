package io.pooltrace.agent.rewrite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/** Tells whether a class names the pool class at all. It sees every class of the application, so it allocates nothing. */
final class ConstantPool {
    static final int VERSION_OFFSET = 6;

    private static final byte[] POOL = Advised.POOL.getBytes(ISO_8859_1);
    private static final int COUNT_OFFSET = 8;
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;

    /** The length of a constant, by its tag. Text has its own. */
    private static final byte[] LENGTHS = {0, 0, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};

    private ConstantPool() {}

    /** False too for a damaged class, which the JVM will refuse, and for one with a kind of constant yet to be invented. */
    static boolean namesThePool(byte[] file) {
        int at = COUNT_OFFSET + 2;
        int left = file.length < at ? 0 : unsignedShort(file, COUNT_OFFSET) - 1;
        for (; left > 0 && at + 3 + POOL.length <= file.length; left--) {
            int tag = file[at];
            if (tag == UTF8) {
                int length = unsignedShort(file, at + 1);
                at += 3 + length;
                if (length == POOL.length && Arrays.equals(file, at - length, at, POOL, 0, length)) {
                    return true;
                }
            } else if (tag > 0 && tag < LENGTHS.length && LENGTHS[tag] > 0) {
                at += LENGTHS[tag];
                left -= tag == LONG || tag == DOUBLE ? 1 : 0;
            } else {
                return false;
            }
        }
        return false;
    }

    static int unsignedShort(byte[] file, int at) {
        return (file[at] & 0xFF) << 8 | (file[at + 1] & 0xFF);
    }
}
