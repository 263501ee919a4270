package io.pooltrace.capture.base;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextsTest {
    @Test
    void onlyALongerTextIsCut() {
        assertThat(Texts.cut("abcd", 4)).isEqualTo("abcd");
        assertThat(Texts.cut("abcde", 4)).isEqualTo("abcd...");
        assertThat(Texts.name("n".repeat(5000))).hasSize(Texts.LONGEST_NAME + 3);
    }

    @Test
    void aCutSplitsNoCharacter() {
        String face = Character.toString(0x1F600);

        assertThat(Texts.cut("abc" + face + "d", 4)).isEqualTo("abc...");
        assertThat(Texts.cut("ab" + face + "d", 4)).isEqualTo("ab" + face + "...");
    }

    @Test
    void theSizeAllowsForWideCharacters() {
        assertThat(Texts.bytes(null)).isZero();
        assertThat(Texts.bytes("x".repeat(1000))).isBetween(2001, 2100);
    }
}
