package org.eeoutbox.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "plain", "支払い 😀", "a \uFFFD that was there"})
    void utf8IsText(String text) {
        assertThat(Text.of(text.getBytes(UTF_8))).contains(text);
        assertThat(Text.clip(text, 100)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ff", "6100", "c080", "eda080", "f09f98", "efbfbdff"})
    void otherBytesAreNot(String hex) {
        assertThat(Text.of(HexFormat.of().parseHex(hex))).isEmpty();
    }

    @Test
    void whatNoDatabaseStoresIsReplaced() {
        assertThat(Text.clip("a\0", 100)).isEqualTo("a\uFFFD");
        assertThat(Text.clip("😀\ud83d", 100)).isEqualTo("😀\uFFFD");
    }

    @Test
    void anIdHasHexDigitsAlone() {
        String id = "0C5F50E8-062d-11f2-8b18-02fc00000001";
        assertThat(EventIds.parse(id)).contains(UUID.fromString(id));
        assertThat(EventIds.parse(id.replaceFirst("0", "+"))).isEmpty();
        assertThat(EventIds.parse(id.replaceFirst("8-", "-8"))).isEmpty();
    }
}
