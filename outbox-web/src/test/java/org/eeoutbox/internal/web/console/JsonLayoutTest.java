package org.eeoutbox.internal.web.console;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLayoutTest {

    @Test
    void jsonIsIndented() {
        assertThat(JsonLayout.indent("{\"a\":1.50}")).isEqualTo("{\n    \"a\": 1.50\n}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"a\":1,\"a\":2}", "{\"a\":1} x", "[1e3]", "{", ""})
    void whatAParserWouldChangeIsShownAsItIs(String text) {
        assertThat(JsonLayout.indent(text)).isEqualTo(text);
    }
}
