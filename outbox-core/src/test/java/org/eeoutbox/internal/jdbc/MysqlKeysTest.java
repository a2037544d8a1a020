package org.eeoutbox.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MysqlKeysTest {
    @ParameterizedTest
    @CsvSource({
        "11.4.2-MariaDB, DELETE outbox_pending FROM outbox_pending FORCE INDEX (PRIMARY)",
        "8.0.19, DELETE outbox_pending FROM outbox_pending FORCE INDEX (PRIMARY)",
        "8.0.20, DELETE /*+ INDEX(outbox_pending `PRIMARY`) */ FROM outbox_pending"
    })
    void aDeleteTakesTheFormThatItsServerHeeds(String version, String start) {
        assertThat(new MysqlDialect(version)
                        .spell("DELETE FROM outbox_pending WHERE seq = ANY (?)", List.of(Sql.longs(List.of(1L)))))
                .isEqualTo(start + " WHERE seq IN (?)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM outbox_held%s WHERE log_position = ANY (?) AND lane_id = ?",
                "UPDATE outbox_log%s SET payload = NULL,\n size_bytes = 0 WHERE erased_at IS NULL AND log_position = ANY (?)",
                "SELECT * FROM outbox_log WHERE event_key = ANY (?)",
                "SELECT * FROM outbox_log WHERE log_position > ? AND topic = ANY (?)"
            })
    void onlyAListOfKeysForcesTheirIndex(String statement) {
        assertThat(new MysqlKeys(true).force(statement.formatted("")))
                .isEqualTo(statement.formatted(" FORCE INDEX (PRIMARY)"));
    }
}
