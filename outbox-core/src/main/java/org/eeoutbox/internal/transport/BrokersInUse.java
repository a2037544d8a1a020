package org.eeoutbox.internal.transport;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.log.Head;
import org.jspecify.annotations.Nullable;

/** For each transport, the broker that the outbox's nodes send to. */
public final class BrokersInUse {
    public static final String REOPEN = "UPDATE outbox_broker SET resumes = resumes + 1";

    private static final String EXPECTED = "(default is set)";

    private final Database database;

    /**
     * What a broker is known by.
     *
     * @param url without any login or parameters
     * @param id what the broker calls itself, if it can be asked, or the name that the settings give it
     */
    public record Identity(String url, @Nullable String id) {
        private static final String GIVEN = "given:";

        public static Identity named(String url, String name) {
            return new Identity(url, GIVEN + name);
        }

        /** Nodes may reach one broker by different URLs, and one URL may lead each of them to another. */
        public boolean isSameAs(Identity other) {
            return (isReported() && other.isReported())
                    ? Objects.equals(id, other.id)
                    : url.equals(other.url) || (id != null && id.equals(other.id));
        }

        public boolean isReported() {
            return id != null && !id.startsWith(GIVEN);
        }

        @Override
        public String toString() {
            return isReported() ? url + " (" + id + ")" : url;
        }
    }

    /**
     * One transport's row.
     *
     * @param node the node that chose this broker
     * @param challenged whether a node with another broker has asked if this one is still used, and has had no answer
     * @param resumes how often operators have resumed a topic
     * @param clustered whether its URL has led to several brokers
     */
    public record InUse(Identity broker, String node, boolean challenged, long resumes, boolean clustered) {}

    public BrokersInUse(Database database) {
        this.database = database;
    }

    /** Notes that a node has a default broker, whether or not it ever reaches it. */
    public static boolean expect(Sql sql, Dialect dialect, String node) throws SQLException {
        if (isExpected(sql)) {
            return false;
        }
        // So that a node without a broker either sees this, or has stored its routes by now.
        Head.lock(sql);
        return dialect.insertIfAbsent(
                sql, "INSERT INTO outbox_broker (transport, url, node) VALUES (?, '', ?)", EXPECTED, node);
    }

    public static boolean isExpected(Sql sql) throws SQLException {
        return sql.number("SELECT COUNT(*) FROM outbox_broker WHERE transport = ?", EXPECTED) > 0;
    }

    public Optional<InUse> find(String transport) {
        return database.autoCommit(sql -> sql.first(
                "SELECT url, broker_id, node, challenged_at IS NOT NULL, resumes, clustered FROM outbox_broker WHERE transport = ?",
                row -> new InUse(
                        new Identity(row.getString(1), row.getString(2)),
                        row.getString(3),
                        row.getBoolean(4),
                        row.getLong(5),
                        row.getBoolean(6)),
                transport));
    }

    /** Changes nothing if another node was first. */
    public void record(String transport, Identity broker, String node) {
        database.autoCommit(sql -> database.dialect()
                .insertIfAbsent(
                        sql,
                        "INSERT INTO outbox_broker (transport, url, broker_id, node) VALUES (?, ?, ?, ?)",
                        transport,
                        broker.url(),
                        broker.id(),
                        node));
    }

    /** Says that the recorded broker is still used, which ends any challenge, and notes what it calls itself now. */
    public void confirm(String transport, Identity broker, boolean clustered) {
        database.autoCommit(sql -> sql.update(
                "UPDATE outbox_broker SET challenged_at = NULL, broker_id = ?, clustered = ? WHERE transport = ? AND url = ?",
                broker.id(),
                clustered,
                transport,
                broker.url()));
    }

    public void challenge(String transport) {
        database.autoCommit(sql -> sql.update(
                "UPDATE outbox_broker SET challenged_at = CURRENT_TIMESTAMP WHERE transport = ?", transport));
    }

    /** Puts another broker in place, if a challenge has had no answer for this long. */
    public boolean replace(String transport, Identity broker, String node, Duration silence) {
        return database.autoCommit(sql -> sql.update(
                        "UPDATE outbox_broker SET url = ?, broker_id = ?, node = ?, challenged_at = NULL, clustered = FALSE"
                                + " WHERE transport = ? AND challenged_at <= " + Sql.LATER,
                        broker.url(),
                        broker.id(),
                        node,
                        transport,
                        -silence.toMillis()))
                == 1;
    }
}
