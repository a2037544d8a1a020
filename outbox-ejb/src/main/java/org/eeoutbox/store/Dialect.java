package org.eeoutbox.store;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.OutboxException;
import org.jspecify.annotations.Nullable;

/** What differs between databases. Each also has a folder of schema scripts. */
sealed interface Dialect permits H2Dialect, PostgresDialect {

    static Dialect of(String product) {
        return switch (product) {
            case "PostgreSQL" -> new PostgresDialect();
            case "H2" -> new H2Dialect();
            default -> throw new OutboxException("The database " + product + " is not supported; use PostgreSQL or H2");
        };
    }

    /** The name of the folder of schema scripts. */
    String folder();

    /** Refuses a set-up that can lose an acknowledged commit. */
    void checkDurable(Sql sql) throws SQLException;

    /** The schema in which this connection finds the outbox's tables, if it does. */
    Optional<String> schemaOfTables(Sql sql) throws SQLException;

    /** Returns those of some {@link Grants} that this role lacks. */
    List<String> missingGrants(Sql sql, List<String> needed) throws SQLException;

    /** A query for a text that identifies the connection. */
    String connectionQuery();

    /** Keeps other nodes from migrating until this transaction ends. */
    void lockSchema(Sql sql) throws SQLException;

    /** Starts each of our transactions: it must end if the node freezes, and must stay on the indexes. */
    void guard(Sql sql) throws SQLException;

    /** Runs one query outside a transaction, kept on the indexes as by {@link #guard}. */
    default <T> List<T> listGuarded(Sql sql, String query, Sql.Mapper<T> mapper, Object... values) throws SQLException {
        return sql.list(query, mapper, values);
    }

    /** A condition on {@code outbox_log g} for a topic's rows after a position. It names the topic twice. */
    default String logAfter(String topic, String position) {
        return logAfter("topic", topic, position);
    }

    /** The same for any column that has an index with the position. */
    String logAfter(String column, String value, String position);

    /** Whether a subquery can carry payloads without loading them. If so, a batch is read in one statement. */
    default boolean loadsLazily() {
        return false;
    }

    default boolean isPartitioned(Sql sql) throws SQLException {
        return false;
    }

    /** Starts a transaction of queries whose best plan depends on their values. */
    void guardReport(Sql sql) throws SQLException;

    /** Has the rest of this transaction group rows without sorting them, also where statistics are out of date. */
    void groupByHashing(Sql sql) throws SQLException;

    /** A condition on {@code outbox_log g} for a key's rows before a position. Its parameters: key, key, position. */
    String keyBefore();

    /** One statement that runs an update of {@code outbox_lane}, and an insert that selects {@code FROM} its rows. */
    String insertFromUpdate(String insert, String update);

    Moved move(Database database, int maxEvents, long maxBytes);

    /** Runs an insert, and returns false without harming the transaction if its key exists. */
    boolean insertIfAbsent(Sql sql, String insert, @Nullable Object... values) throws SQLException;
}
