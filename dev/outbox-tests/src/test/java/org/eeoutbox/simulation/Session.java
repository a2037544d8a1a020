package org.eeoutbox.simulation;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import org.eeoutbox.app.Rows;
import org.eeoutbox.launcher.Database;

/** One connection, on which the database's clock is the simulation's. */
final class Session {
    private static final OffsetDateTime START = OffsetDateTime.parse("2030-01-01T00:00:00Z");

    final Connection connection;
    final boolean h2;
    final boolean postgres;
    private long millis = -1;

    Session(Database server) throws SQLException {
        h2 = server.url().startsWith("jdbc:h2:");
        postgres = server.url().startsWith("jdbc:postgresql:");
        connection = DriverManager.getConnection(server.url(), server.user(), server.password());
        // A lock's holder never runs while another waits, so waiting is of no use.
        run(h2 ? "SET LOCK_TIMEOUT 1" : postgres ? "SET lock_timeout = '1s'" : "SET innodb_lock_wait_timeout = 1");
        if (postgres) {
            run("SET synchronous_commit = off");
        }
    }

    static OffsetDateTime time(long atMillis) {
        return START.plus(Duration.ofMillis(atMillis));
    }

    static boolean isLockTimeout(Throwable error) {
        return error instanceof SQLException failed
                && (failed.getErrorCode() == 1205 || List.of("HYT00", "55P03").contains("" + failed.getSQLState()));
    }

    static boolean isDuplicateKey(SQLException error) {
        return error.getErrorCode() == 1062 || error.getErrorCode() == 23505;
    }

    void setTime(long atMillis) {
        if (millis == atMillis) {
            return;
        }
        millis = atMillis;
        if (h2) {
            // The SET statement would empty H2's cache of parsed queries.
            run("SELECT SET(@now, CAST(? AS TIMESTAMP WITH TIME ZONE))", time(millis));
        } else if (postgres) {
            run("SELECT set_config('simulation.now', ?, false)", time(millis).toString());
        } else {
            // Half a microsecond more, since the value is a double that is cut off.
            run("SET timestamp = " + BigDecimal.valueOf(time(millis).toInstant().toEpochMilli(), 3) + "0005");
        }
    }

    /** The statement, reading the simulation's clock. */
    String simulated(String sql) {
        if (h2) {
            return sql.replace("CURRENT_TIMESTAMP", "CAST(@now AS TIMESTAMP WITH TIME ZONE)");
        }
        if (postgres) {
            String now = "CAST(current_setting('simulation.now') AS TIMESTAMP WITH TIME ZONE)";
            return sql.replace("CURRENT_TIMESTAMP", now)
                    .replace("clock_timestamp()", now)
                    .replace("statement_timestamp()", now);
        }
        // That timeout runs on the real clock, and a simulated failure would leave it on the connection.
        return sql.replace("wait_timeout = 5", "wait_timeout = 500");
    }

    List<String> run(String sql, Object... values) {
        try {
            return Rows.of(connection, sql, values);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
