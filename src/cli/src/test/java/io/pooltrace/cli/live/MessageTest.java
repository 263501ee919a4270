package io.pooltrace.cli.live;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MessageTest {
    @Test
    void noValueCanForgeAnotherField() {
        String odd = "dir=C:\\new\\u00e9\r\nrefusal=forged # 订单\\";
        String text = new Message().with("options", odd).with("id", 7).toString();
        assertThat(Message.isOne(text)).isTrue();
        Message read = Message.parse(text);
        assertThat(read.text("options")).isEqualTo(odd);
        assertThat(read.number("id")).isEqualTo(7);
        assertThat(read.has("refusal")).isFalse();
    }
}
