package org.eeoutbox.internal.debezium;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Optional;
import org.eeoutbox.internal.tail.TailSettings;
import org.junit.jupiter.api.Test;

class JdbcAddressTest {
    @Test
    void aPasswordThatCannotBeDecodedIsNotQuoted() {
        var settings = new TailSettings(
                "orders", "a.b", "jdbc:postgresql://h/db?password=a%zq", null, null, null, null, "", "");
        assertThatThrownBy(() -> JdbcAddress.addTo(Map.of(), settings, 5432, name -> Optional.empty()))
                .hasMessageContaining("%25")
                .hasMessageNotContaining("zq")
                .hasNoCause();
    }
}
