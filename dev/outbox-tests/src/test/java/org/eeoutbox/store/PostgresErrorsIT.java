package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.List;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A failed statement's error has no row, on a pool with the driver's default of {@code logServerErrorDetail=true}. */
class PostgresErrorsIT {
    private static final String INSERT = "INSERT INTO outbox_pending (topic, event_type, payload) VALUES ('t', 'T', ?)";
    private static final String PAYLOAD = "card-4111\ncard-4111";

    private final Tables tables = new Tables(Postgres.shared().newDatabase());
    private final Database database = Store.open(tables.pool(), true).database();

    @AfterEach
    void close() {
        tables.close();
    }

    private SQLException assertFailsWithoutTheRow(String state, String reason, Database.Work<?> work) {
        Throwable error = catchThrowable(() -> database.transaction(work));
        var cause = (SQLException) error.getCause();
        var logged = new StringWriter();
        error.printStackTrace(new PrintWriter(logged));
        cause.forEach(next -> next.printStackTrace(new PrintWriter(logged)));
        assertThat(logged.toString()).doesNotContain("card-4111").contains("at org.postgresql.");
        assertThat(error).hasMessageContaining(reason);
        assertThat(cause.getSQLState()).isEqualTo(state);
        return cause;
    }

    @Test
    void aRefusedRow() {
        tables.update("ALTER TABLE outbox_pending ADD CONSTRAINT refusal CHECK (topic <> 't')");
        assertFailsWithoutTheRow("23514", "refusal", sql -> sql.update(INSERT, PAYLOAD));
    }

    @Test
    void aBatch() {
        tables.update("ALTER TABLE outbox_pending ADD CONSTRAINT refusal CHECK (payload = '1')");
        SQLException error = assertFailsWithoutTheRow("23514", "refusal", sql -> {
            sql.batch(INSERT, List.of("1", PAYLOAD), List::of);
            return true;
        });
        assertThat(error instanceof BatchUpdateException).isTrue();
        assertThat(error.getNextException().getSQLState()).isEqualTo("23514");
    }

    @Test
    void aValueThatCannotBeConverted() {
        tables.update("CREATE INDEX ON outbox_pending ((payload::int))");
        assertFailsWithoutTheRow("22P02", "invalid input syntax", sql -> sql.update(INSERT, PAYLOAD));
    }
}
