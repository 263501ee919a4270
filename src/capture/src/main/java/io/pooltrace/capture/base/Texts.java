package io.pooltrace.capture.base;

import org.jspecify.annotations.Nullable;

/** Cuts the application's text where it enters, so that whatever we hold has a known size. */
public final class Texts {
    public static final int LONGEST_NAME = 256;

    private static final int OBJECT_BYTES = 40;

    private Texts() {}

    /** For the name of a thread, a class or a method. */
    public static String name(String name) {
        return cut(name, LONGEST_NAME);
    }

    /** A longer text ends in three dots, which come on top of {@code longest}. */
    public static String cut(String text, int longest) {
        if (text.length() <= longest) {
            return text;
        }
        boolean splitsPair = Character.isHighSurrogate(text.charAt(longest - 1));
        return text.substring(0, splitsPair ? longest - 1 : longest).concat("...");
    }

    /** The most heap that it can take. */
    public static int bytes(@Nullable String text) {
        return text == null ? 0 : OBJECT_BYTES + Character.BYTES * text.length();
    }
}
