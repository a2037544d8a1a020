package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.eeoutbox.testing.Tables;

/**
 * A node of schema version 1 or 2 that is still running. Of each of its transactions that could do harm, this has the first
 * statement that must stop it, with values from {@link Version2}.
 */
final class OldNode {
    private static final List<String> STATEMENTS = List.of(
            // Finding work, claiming a lane or a resend, and recording a batch that was in flight.
            "SELECT h.log_position FROM outbox_held h, outbox_lane l WHERE h.topic = l.topic",
            "UPDATE outbox_lane SET node = 'old' WHERE topic = 't' AND cursor_position = 11 AND erasures = 1",
            "UPDATE outbox_lane SET node = 'old' WHERE topic = 't' AND NOT paused",
            "UPDATE outbox_lane SET paused = TRUE, retry_at = NULL WHERE topic = 't'",
            // A start, which would store its routes.
            "SELECT topic FROM outbox_lane WHERE route_owner IS NOT NULL",
            "UPDATE outbox_lane SET token = NULL, cursor_position = 17 WHERE topic = 't' AND token IS NOT NULL",
            "UPDATE outbox_resend SET token = NULL, free_at = NULL WHERE id = 3",
            // A receiver's append.
            "UPDATE outbox_lane SET resume_at = 'x' WHERE topic = 'rows > receiver:rows' AND token IS NOT NULL",
            // Retention, which would not know the consumers' and resends' cursors.
            "SELECT cursor_position FROM outbox_resend WHERE topic = 't' AND state = 'RUNNING'",
            // Version 2 reads this of a topic's lanes before an erasure, a pause or a discard.
            "SELECT handled_types FROM outbox_lane WHERE topic >= 't' AND topic < 't!'",
            "UPDATE outbox_lane SET erasures = erasures + 1 WHERE topic = 't'",
            "INSERT INTO outbox_passed (topic, log_position, passed_at, outcome) VALUES ('t', 17, CURRENT_TIMESTAMP, 'DISCARDED')",
            // Replaying, discarding or replacing a parked event.
            "SELECT topic, tenant, log_position FROM outbox_held WHERE state = 'PARKED'",
            // Rewinding and removing.
            "SELECT cursor_position FROM outbox_lane WHERE topic = 't > consumer:stock' FOR UPDATE",
            // Adding lanes, routes and resends.
            "INSERT INTO outbox_lane (topic) VALUES ('new')",
            "INSERT INTO outbox_lane (topic, log_topic, consumer) VALUES ('t > consumer:new', 't', 'new')",
            "UPDATE outbox_lane SET route_kind = 'NONE', transport = 'default' WHERE topic = 't'",
            "SELECT topic FROM outbox_resend WHERE id = 3");

    private OldNode() {}

    /** Whether a migration has come so far that the tables of the lanes are no longer those of version 2. */
    static boolean isShutOut(Tables tables) throws SQLException {
        return touched(tables, "SELECT target FROM outbox_attempt") == 0;
    }

    static void assertHarmless(Tables tables) throws SQLException {
        for (String statement : STATEMENTS) {
            assertThat(touched(tables, statement)).as(statement).isZero();
        }
    }

    /** Shows that the statements do not fail for some other reason. It leaves the tables of version 2 in disorder. */
    static void assertAtWork(Tables tables) throws SQLException {
        for (String statement : STATEMENTS) {
            assertThat(touched(tables, statement)).as(statement).isPositive();
        }
    }

    private static int touched(Tables tables, String text) throws SQLException {
        try (Connection connection = tables.pool().getConnection();
                Statement statement = connection.createStatement()) {
            try {
                return statement.execute(text) ? (statement.getResultSet().next() ? 1 : 0) : statement.getUpdateCount();
            } catch (SQLException refused) {
                return 0;
            }
        }
    }
}
