package org.eeoutbox.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.schema.Grants;
import org.jspecify.annotations.Nullable;

/** What differs between databases; the defaults are standard SQL. Each also has a folder of schema scripts. */
public sealed interface Dialect permits H2Dialect, MysqlDialect, PostgresDialect {
    static Dialect of(String product, String version) {
        return switch (product) {
            case "PostgreSQL" -> new PostgresDialect();
            case "MariaDB", "MySQL" -> new MysqlDialect(version);
            case "H2" -> new H2Dialect();
            default ->
                throw new OutboxException(
                        "The database " + product + " is not supported; use PostgreSQL, MariaDB, MySQL or H2");
        };
    }

    /** {@code PostgreSQL}, {@code MySQL} or {@code H2}. */
    String product();

    /** The name of the folder of schema scripts. */
    default String folder() {
        return product().toLowerCase(Locale.ROOT);
    }

    default String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Whether each transaction names its own isolation level, so that the connection's is neither read nor changed. */
    default boolean isolatesEachTransaction() {
        return false;
    }

    /** Puts a borrowed connection at READ COMMITTED, from whatever level the application has left on it. */
    default Undo readCommitted(Connection connection) throws SQLException {
        return Undo.NOTHING;
    }

    /** A shared statement as this database spells it. */
    default String spell(String statement, List<?> values) {
        return statement;
    }

    /** Its values as the driver takes them. */
    default List<?> parameters(List<?> values) {
        return values.stream()
                .map(value -> value instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : value)
                .toList();
    }

    /** Refuses a version or a set-up on which the outbox would fail or lose a commit. Settings that also decide over the business data are left to whoever chose them. */
    default void check(Sql sql) throws SQLException {}

    /**
     * The schemas in which the connection finds tables now, and then those in which it did when it was new: the
     * application may have left it in a tenant's.
     */
    List<String> searchPath(Sql sql) throws SQLException;

    boolean hasTables(Sql sql, String schema) throws SQLException;

    /** Returns those of some {@link Grants} that this role lacks. */
    List<String> missingGrants(Sql sql, List<String> needed) throws SQLException;

    /** A query for a text that identifies the connection. */
    String connectionQuery();

    /** A text that stays the same through restarts, and that most kinds of restore change. */
    default String storage(Sql sql) throws SQLException {
        return "";
    }

    /** The version of tables whose row in {@code outbox_head} is gone; 0 where the scripts can be run again to put it back. */
    default int versionWithoutHead(Sql sql) throws SQLException {
        // Version 3 adds this table last, and the earlier scripts cannot run again on its tables.
        String last =
                "SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = ? AND UPPER(table_name) = 'OUTBOX_OFFER'";
        return sql.number(last, sql.schema()) > 0 ? 3 : 0;
    }

    /** Keeps other nodes from migrating until this transaction ends. */
    default Undo lockSchema(Sql sql) throws SQLException {
        return Undo.NOTHING;
    }

    /** Keeps the other applications in this JVM from migrating, where the database has no lock for that. */
    default Object schemaMonitor() {
        return new Object();
    }

    /** Has names without a schema mean the outbox's, for a script in a transaction. */
    Undo enterSchema(Sql sql) throws SQLException;

    /** Splits a script into what the driver takes at once. Each of our statements ends its last line with a semicolon. */
    default List<String> statements(String script) {
        return Pattern.compile(";\\R")
                .splitAsStream(script.replaceAll("(?m)^\\s*--.*\\R", ""))
                .filter(statement -> !statement.isBlank())
                .toList();
    }

    /** Starts each of our transactions: it must end if the node freezes, and must stay on the indexes. */
    default Undo guard(Sql sql) throws SQLException {
        return Undo.NOTHING;
    }

    /** Starts a transaction of queries whose best plan depends on their values. */
    default Undo guardReport(Sql sql) throws SQLException {
        return guard(sql);
    }

    /** Runs one query outside a transaction, kept on the indexes as by {@link #guard}. */
    default <T> List<T> listGuarded(Sql sql, String query, Sql.Mapper<T> mapper, Object... values) throws SQLException {
        return sql.list(query, mapper, values);
    }

    /** Has the rest of this transaction group and join rows by hashing. A plan for a table's old size could compare every pair. */
    default void groupByHashing(Sql sql) throws SQLException {}

    /** A condition that every held row meets, and that has them read in the table's order, which is twice as fast as by key. */
    default String everyHeldRow() {
        return "log_position > 0";
    }

    /** A condition on a table {@code g} for a topic's rows after a position. It names the topic twice. */
    default String logAfter(String topic, String position) {
        return logAfter("topic", topic, position);
    }

    /** The same for any column that has an index with the position. */
    String logAfter(String column, String value, String position);

    /** The end of a query for a topic's next rows of a table {@code g}. Its parameters: topic, topic, position, limit. */
    default String nextOfTopic() {
        return " g WHERE " + logAfter("?", "?") + " ORDER BY g.topic, g.log_position LIMIT ?";
    }

    /** A condition on {@code outbox_log g} for a key's rows before a position. Its parameters: key, key, position. */
    default String keyBefore() {
        return "g.event_key >= ? AND g.event_key <= ? AND g.log_position < ?";
    }

    /** The end of a query on {@code outbox_held g} that reads a range of an index. Its first parameter is the lane. */
    default String heldOfLane(String index, String range, String order) {
        return " FROM outbox_held g WHERE g.lane_id = ? AND %s ORDER BY g.lane_id, %s".formatted(range, order);
    }

    /** The end of a query for the pending rows that were due when they were published, in order. */
    default String promptRows() {
        return "outbox_pending WHERE wait_until IS NULL ORDER BY wait_until, seq";
    }

    /** Joins each {@code outbox_lane l} to the rows of {@code outbox_log g} after its cursor, reading only those. */
    default String lanesWithUnsent() {
        return "outbox_lane l LEFT JOIN outbox_log g ON " + logAfter("l.topic", "l.cursor_position");
    }

    /** Whether the log has events after the cursor of {@code outbox_lane l}. */
    default String logDue() {
        return "(SELECT g.log_position FROM outbox_log g WHERE %s ORDER BY g.topic, g.log_position LIMIT 1) IS NOT NULL"
                .formatted(logAfter("l.topic", "l.cursor_position"));
    }

    /** Whether a held row of {@code outbox_lane l} is due. */
    default String heldDue() {
        return "(SELECT h.due_at FROM outbox_held h WHERE h.lane_id = l.id AND %s ORDER BY h.lane_id, h.due_at LIMIT 1) IS NOT NULL"
                .formatted(Sql.isDue("h.due_at"));
    }

    /** Returns those of the keys that have a held row. */
    default List<String> heldKeys(Sql sql, long lane, Set<String> keys) throws SQLException {
        return listGuarded(sql, """
                SELECT k FROM UNNEST(CAST(? AS VARCHAR ARRAY)) AS batch (k)
                 WHERE k = (SELECT h.event_key FROM outbox_held h WHERE h.lane_id = ? AND h.event_key >= k
                             ORDER BY h.lane_id, h.event_key, h.log_position LIMIT 1)""", row -> row.getString(1), Sql.texts(keys), lane);
    }

    /** Updates the held row that the end of a query finds as {@code g}. Its parameters come before the condition's. */
    default String updateHeld(String changes, String condition, String from) {
        return "UPDATE outbox_held SET %s WHERE log_position = (SELECT g.log_position%s) AND %s"
                .formatted(changes, from, condition);
    }

    /** Whether a subquery can carry payloads without loading them. If so, a batch is read in one statement. */
    default boolean loadsLazily() {
        return false;
    }

    /** Whether a statement that fails dooms its transaction, whose commit then seems to succeed. */
    default boolean rollsBackSilently() {
        return false;
    }

    default boolean isPartitioned(Sql sql) throws SQLException {
        return false;
    }

    /** One statement, if there is one, that runs an update of {@code outbox_lane} and an insert that selects {@code FROM} its rows. */
    Optional<String> insertFromUpdate(String insert, String update);

    /** A clause for the end of that insert, with which its commit does not wait for the disk. The next commit that does saves it too. */
    default String withoutWaitingForDisk() {
        return "";
    }

    /** Whether the schema has the function {@code outbox_move}. */
    default boolean hasMoveFunction() {
        return false;
    }

    /** Runs a query that calls that function, as {@link #listGuarded} would. */
    default <T> List<T> listMoving(Sql sql, String query, Sql.Mapper<T> mapper, Object... values) throws SQLException {
        return listGuarded(sql, query, mapper, values);
    }

    /** The time now, and not as the transaction began. */
    default String statementTime() {
        return "CURRENT_TIMESTAMP";
    }

    /** Locks those of some pending rows that no other transaction has, and returns them. */
    default List<Long> lockPending(Sql sql, List<Long> seqs) throws SQLException {
        return sql.list(
                "SELECT seq FROM outbox_pending WHERE seq = ANY (?) FOR UPDATE SKIP LOCKED",
                row -> row.getLong(1),
                Sql.longs(seqs));
    }

    /**
     * Moves pending rows to the positions after the head, and returns how many it found.
     *
     * @param copy the insert into the log, with a {@code %s} each for the position and for the rows' source
     */
    default int moveRows(Sql sql, String copy, long head, List<Long> seqs) throws SQLException {
        String one = copy.formatted("?", "OLD TABLE (DELETE FROM outbox_pending WHERE seq = ?)");
        int moved = 0;
        for (long seq : seqs) {
            moved += sql.update(one, head + moved + 1, seq);
        }
        return moved;
    }

    /** Deletes rows that the caller has locked, without waiting for any other. */
    default int deletePending(Sql sql, List<Long> seqs) throws SQLException {
        return sql.update("DELETE FROM outbox_pending WHERE seq = ANY (?)", Sql.longs(seqs));
    }

    /** It takes the head's lock, and so is the last thing that its transaction does. */
    default void appendToLog(Sql sql, LogRows rows) throws SQLException {
        rows.appendAsBatch(sql);
    }

    /** The end of a query whose rows no other transaction may change until this one ends. */
    default String sharedLock() {
        return " FOR UPDATE";
    }

    /** Runs an insert, and returns false without harming the transaction if its key exists. */
    default boolean insertIfAbsent(Sql sql, String insert, @Nullable Object... values) throws SQLException {
        try {
            return sql.update(insert, values) == 1;
        } catch (SQLException e) {
            if (isDuplicateKey(e)) {
                return false;
            }
            throw e;
        }
    }

    default boolean isDuplicateKey(SQLException error) {
        return "23505".equals(error.getSQLState());
    }
}
