package io.pooltrace.recording.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @ParameterizedTest
    @CsvSource({
        "-1,unknown",
        "0,0us",
        "999,999us",
        "1000,1ms",
        "1254,1.25ms",
        "1050,1.05ms",
        "12340,12.3ms",
        "999499,999ms",
        "999500,1s",
        "60002000,60s",
        "125000000,2m5s",
        "3600000000,1h",
        "12000000000,3h20m",
        "180000000000,2d2h"
    })
    void durationsHaveAboutThreeDigits(long micros, String expected) {
        assertThat(Text.duration(micros)).isEqualTo(expected);
    }

    @Test
    void numbers() {
        assertThat(Text.count(999)).isEqualTo("999");
        assertThat(Text.count(1_234_567)).isEqualTo("1,234,567");
        assertThat(Text.count(1, "task")).isEqualTo("1 task");
        assertThat(Text.count(1_000, "task")).isEqualTo("1,000 tasks");
        assertThat(Text.percent(1, 1_000)).isEqualTo("<1%");
        assertThat(Text.percent(999, 1_000)).isEqualTo(">99%");
        assertThat(Text.percent(0, 0)).isEqualTo("0%");
        assertThat(Text.bytes(512)).isEqualTo("512 B");
        assertThat(Text.bytes(1_536)).isEqualTo("1.5 KB");
        assertThat(Text.bytes(256L << 20)).isEqualTo("256 MB");
    }

    @Test
    void escapesWhatCouldSteerATerminalAndKeepsWhatIsWriting() {
        String hostile = "a\r\nb\033[2J" + (char) 0x9B + (char) 0x202E + (char) 0x2028 + (char) 0xD800;
        assertThat(Text.safe(hostile)).isEqualTo("a\\r\\nb\\u001b[2J\\u009b\\u202e\\u2028\\ud800");
        assertThat(Text.safe("订单-1 é 😀")).isEqualTo("订单-1 é 😀");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "Asia/Kolkata", "America/St_Johns", "Europe/Berlin"})
    void timesAgreeWithTheJdk(String id) {
        TimeZone zone = TimeZone.getTimeZone(id);
        Timestamps timestamps = new Timestamps(zone);
        DateTimeFormatter jdk =
                DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSxxx").withZone(zone.toZoneId());
        new Random(1)
                .longs(500, 1_700_000_000_000_000L, 1_900_000_000_000_000L)
                .forEach(time ->
                        assertThat(timestamps.iso(time)).isEqualTo(jdk.format(Instant.ofEpochMilli(time / 1_000))));
    }

    @Test
    void theUnsafeCharactersAreThoseThatTheJdkCallsControlsFormatsOrLineBreaks() {
        Set<Byte> unsafe = Set.of(
                Character.CONTROL,
                Character.FORMAT,
                Character.LINE_SEPARATOR,
                Character.PARAGRAPH_SEPARATOR,
                Character.SURROGATE);

        assertThat(IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                        .filter(Character::isDefined)
                        .filter(point -> Text.isHarmless(point) == unsafe.contains((byte) Character.getType(point))))
                .as("all but the two joiners")
                .containsExactly(0x200C, 0x200D);
    }

    @ParameterizedTest
    @CsvSource({
        "a-7.0f,true",
        "a-1234.9C,true",
        "a-.0f,false",
        "a-7.0g,false",
        "a-7.0,false",
        "a-7.0ff,false",
        "b-7.0f,false",
        "a-*.%%,false",
        "12,true",
        "1,false",
        "'',false"
    })
    void aShapeMustFitTheWholeText(String text, boolean fits) {
        assertThat(Text.hasShape(text, "a-*.%%", "##")).isEqualTo(fits);
    }
}
