package org.eeoutbox.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.UUID;
import org.eeoutbox.app.Rows;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Tenants;

/** A test's own view of a database, and an SQL producer. */
public final class Tables implements AutoCloseable {
    private final HikariDataSource pool = new HikariDataSource();

    public Tables(Database database) {
        if (database.url().startsWith("jdbc:h2:")) {
            pool.setDriverClassName("org.eeoutbox.h2.SerialDriver");
        }
        pool.setJdbcUrl(database.url());
        pool.setUsername(database.user());
        pool.setPassword(database.password());
        pool.setMinimumIdle(0);
        pool.setMaximumPoolSize(20);
        pool.setConnectionTimeout(2000);
    }

    public HikariDataSource pool() {
        return pool;
    }

    /** Publishes one event for each payload, each in a transaction of its own. */
    public void publish(String topic, String key, Object... payloads) {
        for (Object payload : payloads) {
            update(
                    "INSERT INTO outbox_pending (topic, event_type, event_key, payload) VALUES (?, 'Test', ?, ?)",
                    topic,
                    key,
                    payload.toString());
        }
    }

    /** Publishes the payloads {@code from} to {@code to}, with the key {@code payload % keys}. */
    public void publishRange(String topic, int from, int to, int keys) {
        update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, payload) SELECT ?, 'Test', n % ?, n FROM "
                        + numbers(from, to) + " ORDER BY n",
                topic,
                keys);
    }

    /** A table with the one column {@code n}, on PostgreSQL or MariaDB. */
    public String numbers(int from, int to) {
        return pool.getJdbcUrl().startsWith("jdbc:postgresql:")
                ? "generate_series(%s, %s) n".formatted(from, to)
                : "(SELECT i + %s AS n FROM JSON_TABLE(CONCAT('[0', REPEAT(',0', %s), ']'), '$[*]' COLUMNS (i FOR ORDINALITY)) j) numbers"
                        .formatted(from - 1, to - from);
    }

    public void update(String sql, Object... values) {
        try (Connection connection = pool.getConnection()) {
            Rows.of(connection, sql, values);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns each row as its columns joined by spaces. */
    public List<String> rows(String sql, Object... values) {
        try (Connection connection = pool.getConnection()) {
            return Rows.of(connection, sql, values);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public long number(String sql, Object... values) {
        return Long.parseLong(rows(sql, values).get(0));
    }

    /** Runs a statement in a transaction that stays open until the caller ends it. */
    public Connection begin(String sql) throws SQLException {
        Connection connection = pool.getConnection();
        connection.setAutoCommit(false);
        Rows.of(connection, sql);
        return connection;
    }

    public UUID idOf(String payload) {
        return UUID.fromString(rows("SELECT event_id FROM outbox_log WHERE payload = ?", payload)
                .get(0));
    }

    /** The payloads that a consumer has applied, in that order. */
    public List<String> effects(String consumer) {
        return rows("SELECT payload FROM test_effect WHERE consumer = ? ORDER BY id", consumer);
    }

    /** Waits for the payloads 1 to {@code count}, once each and rising within each key. */
    public void awaitEffects(String consumer, int count) {
        eventually(() -> assertThat(number("SELECT COUNT(*) FROM test_effect WHERE consumer = ?", consumer))
                .isGreaterThanOrEqualTo(count));
        var last = new HashMap<String, Integer>();
        List<String> rows = rows("SELECT event_key, payload FROM test_effect WHERE consumer = ? ORDER BY id", consumer);
        for (String row : rows) {
            String[] words = row.strip().split(" ");
            assertThat(Integer.parseInt(words[1]))
                    .as("the next of key %s", words[0])
                    .isBetween(last.getOrDefault(words[0], 0) + 1, count);
            last.put(words[0], Integer.valueOf(words[1]));
        }
        assertThat(rows.size()).as("effects").isEqualTo(count);
    }

    public Counts counts() {
        return Store.attach(pool).backlog().status(Tenants.ALL).total();
    }

    public void awaitCounts(long waiting, long held, long parked) {
        eventually(() -> assertThat(counts())
                .extracting(Counts::waiting, Counts::retrying, Counts::held, Counts::parked)
                .containsExactly(waiting, 0L, held, parked));
    }

    /** Waits for the stall of a topic's destination. */
    public void awaitStall(String topic, int attempts, String reason) {
        awaitStallOf(
                "outbox_lane WHERE kind = 'DESTINATION' AND state = 'ACTIVE' AND topic = ?", topic, attempts, reason);
    }

    public void awaitConsumerStall(String consumer, int attempts, String reason) {
        awaitStallOf("outbox_lane WHERE kind = 'CONSUMER' AND target = ?", consumer, attempts, reason);
    }

    public void awaitReceiverStall(String receiver, int attempts, String reason) {
        awaitStallOf("outbox_receiver WHERE state = 'ACTIVE' AND name = ?", receiver, attempts, reason);
    }

    private void awaitStallOf(String rows, String name, int attempts, String reason) {
        eventually(() -> assertThat(rows("SELECT stall_reason FROM " + rows + " AND stalls >= ?", name, attempts))
                .singleElement()
                .asString()
                .containsPattern(reason));
    }

    /** Lets time pass for the rows of the nodes, as if the running ones had renewed theirs meanwhile. */
    public void ageNodes(int seconds) {
        String now = pool.getJdbcUrl().matches("jdbc:(mariadb|mysql):.*") ? "UTC_TIMESTAMP(6)" : "CURRENT_TIMESTAMP";
        String earlier = " - INTERVAL '" + seconds + "' SECOND";
        update("UPDATE outbox_node SET present_since = present_since" + earlier);
        update("UPDATE outbox_node SET running_until = running_until" + earlier + " WHERE running_until <= " + now);
    }

    /** Everything has been sent, and no event was ever blamed. */
    public void assertDrainedWithoutBlame() {
        awaitCounts(0, 0, 0);
        assertThat(rows("SELECT error FROM outbox_attempt")).isEmpty();
        assertThat(
                        rows(
                                "SELECT stall_reason FROM outbox_lane WHERE stalls > 0 UNION ALL SELECT stall_reason FROM outbox_receiver WHERE stalls > 0"))
                .isEmpty();
    }

    @Override
    public void close() {
        pool.close();
    }
}
