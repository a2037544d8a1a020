package org.eeoutbox.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectTest {
    @Test
    void anUnsupportedDatabaseIsRefusedByName() {
        assertThatThrownBy(() -> Dialect.of("Oracle", "23"))
                .hasMessage("The database Oracle is not supported; use PostgreSQL, MariaDB, MySQL or H2");
    }

    @ParameterizedTest
    @CsvSource({
        "10.11.19-MariaDB-0+deb12u1, true",
        "11.4.2-MariaDB, true",
        "10.5.27-MariaDB, false",
        "8.0.36-28, true",
        "8.0.16, false",
        "5.7.44-log, false"
    })
    void aVersionWithoutWhatTheRelayNeedsIsKnown(String version, boolean supported) {
        assertThat(MysqlDialect.isSupported(version)).isEqualTo(supported);
    }
}
