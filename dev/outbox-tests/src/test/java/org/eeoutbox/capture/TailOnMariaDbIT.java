package org.eeoutbox.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.MariaDb;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class TailOnMariaDbIT extends TailContract<TableOrigin> {
    private MariaDb server;

    @BeforeAll
    void startServer() throws Exception {
        server = MariaDb.withBinaryLog();
    }

    /** So the log's own writes pass through the capture. */
    @Override
    DatabaseServer logServer() {
        return server;
    }

    @Override
    TableOrigin newOrigin() {
        return new TableOrigin(server);
    }

    @Test
    void aMissingRightOrSettingIsNamedAtStartAndNoMoreAreNeeded() throws Exception {
        origin.tables.update("SET GLOBAL binlog_format = MIXED");
        try {
            assertThatThrownBy(this::start).hasMessageContaining("MariaDB needs binlog_format = ROW");
        } finally {
            origin.tables.update("SET GLOBAL binlog_format = ROW");
        }
        String user = Scratch.name("reader");
        origin.tables.update("CREATE USER " + user + "@localhost IDENTIFIED BY 'tests'");
        origin.tables.update("GRANT SELECT ON " + origin.table + " TO " + user + "@localhost");
        String advice = assertThatThrownBy(() -> start("capture.orders.user=" + user))
                .hasMessageContaining("may not read the log")
                .actual()
                .getMessage();
        origin.tables.update(advice.replaceFirst(".*Run: ", ""));
        start("capture.orders.user=" + user);
        expectRange(0);
        eventually(() -> assertThat(status().lagBytes()).isNotNull());
    }

    @Test
    void neverLostWhenAColumnIsAddedWhileNoNodeRuns() throws Exception {
        AutoCloseable node = start();
        origin.write(1, 1);
        awaitLogged(1);
        node.close();
        origin.write(2, 2);
        origin.tables.update("ALTER TABLE outboxevent ADD tenant VARCHAR(20) AFTER id");
        origin.tables.update("CREATE TABLE other (id INT)");
        origin.tables.update("FLUSH BINARY LOGS");
        origin.write(3, 3);
        origin.tables.update("ALTER TABLE outboxevent RENAME COLUMN region TO area, DROP attempt");
        node = start();
        eventually(() -> assertThat(log.rows("SELECT resume_at FROM outbox_receiver WHERE name = ?", CAPTURE)
                        .get(0))
                .contains("RENAME COLUMN")
                .doesNotContain("TABLE other"));
        node.close();
        start();
        expectRange(3);
    }
}
