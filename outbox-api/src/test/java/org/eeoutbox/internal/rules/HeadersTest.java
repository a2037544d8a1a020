package org.eeoutbox.internal.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.eeoutbox.OutboxException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeadersTest {

    @Test
    void anSqlProducersNumbersGetTheNarrowestType() {
        assertThat(Headers.parse(
                        " {\"a\": 1, \"b\": 3000000000, \"c\": 1.0, \"d\": {\"long\": 1}}\r\n", Headers.Names.PORTABLE))
                .isEqualTo(Map.of("a", 1, "b", 3_000_000_000L, "c", 1.0, "d", 1L));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[1]",
                "nil",
                "{",
                "{} x",
                "{\"a\":null}",
                "{\"a\":[1]}",
                "{\"a\":{}}",
                "{\"a\":1,\"a\":2}",
                "{\"a\":1e999}",
                "{\"a\":99999999999999999999}"
            })
    void headersThatCannotBePropertiesAreRefused(String json) {
        assertThatThrownBy(() -> Headers.parse(json, Headers.Names.PORTABLE))
                .isInstanceOf(OutboxException.class)
                .hasMessageContaining("header");
    }
}
