package org.eeoutbox.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;

/**
 * MariaDB and MySQL, on InnoDB.
 *
 * <p>Their planners read a correlated subquery by its equalities alone, and would walk all of a topic's rows to test the
 * rest. So each such subquery here needs only the first row that it finds.
 */
final class MysqlDialect implements Dialect {
    private static final int DUPLICATE_KEY = 1062;
    private static final int NO_DEFAULT = 1364;
    private static final Set<Integer> DENIED = Set.of(1142, 1143);
    private static final String SCHEMA_LOCK = "LEFT(CONCAT('eeoutbox:', ?), 64)";
    private static final Pattern DATABASE_IN_URL = Pattern.compile("//[^/]*/([^?]+)");

    // Row by row through the primary key: given a list, InnoDB may scan a small table and wait for an open producer.
    private static final String PICKED = """
            JSON_TABLE(?, '$[*]' COLUMNS (place FOR ORDINALITY, picked BIGINT PATH '$')) j
            STRAIGHT_JOIN outbox_pending FORCE INDEX (PRIMARY) ON seq = j.picked""";

    private final String isolationVariable;
    private final String lockPicked;
    private final MysqlKeys byKey;

    MysqlDialect(String version) {
        boolean mariaDb = version.contains("MariaDB");
        isolationVariable = mariaDb && !isAtLeast(version, 11, 1, 0) ? "tx_isolation" : "transaction_isolation";
        // MySQL refuses a lock that would cover a JSON_TABLE, and MariaDB has no OF.
        lockPicked = mariaDb ? " FOR UPDATE SKIP LOCKED" : " FOR UPDATE OF outbox_pending SKIP LOCKED";
        byKey = new MysqlKeys(!mariaDb && isAtLeast(version, 8, 0, 20));
    }

    // In SQL, because a pool remembers the level that it last set, and does not know of the application's own SET.
    @Override
    public Undo readCommitted(Connection connection) throws SQLException {
        var sql = new Sql(connection, this, "", false);
        sql.verbatim("SET @outbox_level = @@%1$s, SESSION %1$s = 'READ-COMMITTED'".formatted(isolationVariable));
        return () -> sql.verbatim("SET SESSION %s = @outbox_level, @outbox_level = NULL".formatted(isolationVariable));
    }

    @Override
    public String product() {
        return "MySQL";
    }

    @Override
    public String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    @Override
    public String spell(String statement, List<?> values) {
        return MysqlSpelling.text(byKey.force(statement), values);
    }

    @Override
    public List<?> parameters(List<?> values) {
        return MysqlSpelling.parameters(values);
    }

    @Override
    public void check(Sql sql) throws SQLException {
        String version = sql.first("SELECT VERSION()", row -> row.getString(1)).orElseThrow();
        if (!isSupported(version)) {
            throw new OutboxException("The database's version " + version
                    + " is not supported; use MariaDB 10.6 or MySQL 8.0.17, or later");
        }
        if (sql.number("SELECT @@log_bin AND @@binlog_format = 'STATEMENT'") == 1) {
            throw new OutboxException(
                    "With binlog_format=STATEMENT the database refuses the relay's READ COMMITTED writes; set it to MIXED or ROW");
        }
        MysqlText.check(sql);
    }

    /** From these on they have SKIP LOCKED, JSON_TABLE and a collation that compares exactly. */
    static boolean isSupported(String version) {
        return version.contains("MariaDB") ? isAtLeast(version, 10, 6, 0) : isAtLeast(version, 8, 0, 17);
    }

    private static boolean isAtLeast(String version, int... least) {
        int[] number = Pattern.compile("\\d+")
                .matcher(version)
                .results()
                .limit(3)
                .mapToInt(part -> Integer.parseInt(part.group()))
                .toArray();
        return Arrays.compare(number, least) >= 0;
    }

    @Override
    public List<String> searchPath(Sql sql) throws SQLException {
        List<String> path = currentDatabase(sql);
        DATABASE_IN_URL.matcher(sql.metaData().getURL()).results().limit(1).forEach(url -> path.add(url.group(1)));
        return path;
    }

    private static List<String> currentDatabase(Sql sql) throws SQLException {
        return sql.list("SELECT DATABASE() FROM DUAL WHERE DATABASE() IS NOT NULL", row -> row.getString(1));
    }

    @Override
    public boolean hasTables(Sql sql, String schema) throws SQLException {
        return sql.number(
                        "SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = ? AND table_name = 'outbox_head'",
                        schema)
                > 0;
    }

    // A connection that had no database cannot be given none again.
    @Override
    public Undo enterSchema(Sql sql) throws SQLException {
        String before = currentDatabase(sql).stream().findFirst().orElse(sql.schema());
        sql.verbatim("USE " + quote(sql.schema()));
        return () -> sql.verbatim("USE " + quote(before));
    }

    // Has each kind of statement explained, since no view shows the rights that come through roles and patterns.
    @Override
    public List<String> missingGrants(Sql sql, List<String> needed) throws SQLException {
        Map<String, String> lastColumns = new HashMap<>();
        sql.list(
                        "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = ?"
                                + " AND table_name LIKE 'outbox%' AND extra = '' ORDER BY ordinal_position",
                        row -> Map.entry(row.getString(1), row.getString(2)), sql.schema())
                .forEach(column -> lastColumns.put(column.getKey(), column.getValue()));
        var missing = new ArrayList<String>();
        for (String grant : needed) {
            String[] words = grant.split(" ", -1);
            String statement = switch (words[0]) {
                case "SELECT" -> "SELECT 1 FROM %s";
                case "INSERT" -> "INSERT INTO %s (%s) VALUES ('1')";
                case "UPDATE" -> "UPDATE %s SET %s = NULL WHERE FALSE";
                default -> "DELETE FROM %s WHERE FALSE";
            };
            String column = lastColumns.get(words[2]);
            if (column == null || !isAllowed(sql, String.format(statement, words[2], column))) {
                missing.add(grant);
            }
        }
        return missing;
    }

    private static boolean isAllowed(Sql sql, String statement) throws SQLException {
        try {
            sql.execute("EXPLAIN " + statement);
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() == NO_DEFAULT || DENIED.contains(e.getErrorCode())) {
                return e.getErrorCode() == NO_DEFAULT;
            }
            throw e;
        }
    }

    @Override
    public String connectionQuery() {
        return "SELECT CONCAT(@@hostname, ':', @@port, '/', CONNECTION_ID())";
    }

    // Loading a dump makes the table anew.
    @Override
    public String storage(Sql sql) throws SQLException {
        return String.valueOf(sql.number(
                "SELECT UNIX_TIMESTAMP(create_time) FROM information_schema.tables WHERE table_schema = ? AND table_name = 'outbox_head'",
                sql.schema()));
    }

    // In short waits, which stay within a pool's socket timeout. The lock ends with its connection.
    @Override
    public Undo lockSchema(Sql sql) throws SQLException {
        for (int waits = 0; sql.number("SELECT GET_LOCK(" + SCHEMA_LOCK + ", 5)", sql.schema()) != 1; waits++) {
            if (waits == 120) {
                throw new SQLException("Another node has been migrating the schema for ten minutes");
            }
        }
        return () -> sql.number("SELECT RELEASE_LOCK(" + SCHEMA_LOCK + ")", sql.schema());
    }

    // MySQL has no timeout for idle transactions alone, and neither has settings that end with the transaction.
    @Override
    public Undo guard(Sql sql) throws SQLException {
        sql.execute(
                "SET @outbox_wait = @@wait_timeout, @outbox_write = @@net_write_timeout, wait_timeout = 5, net_write_timeout = 5");
        return () -> sql.execute(
                "SET wait_timeout = @outbox_wait, net_write_timeout = @outbox_write, @outbox_wait = NULL, @outbox_write = NULL");
    }

    // Not "=", with which a join reads all of a topic's rows. This way it reads a range for each.
    @Override
    public String logAfter(String column, String value, String position) {
        return "g.%1$s >= %2$s AND g.%1$s <= %2$s AND g.log_position > %3$s".formatted(column, value, position);
    }

    // Otherwise the equality can win over the range; and naming the lane in the order would have all rows sorted.
    @Override
    public String heldOfLane(String index, String range, String order) {
        return " FROM outbox_held g FORCE INDEX (%s) WHERE g.lane_id = ? AND %s ORDER BY %s"
                .formatted(index, range, order);
    }

    // Naming a column that is NULL in the order would have all rows sorted.
    @Override
    public String promptRows() {
        return "outbox_pending FORCE INDEX (outbox_pending_due) WHERE wait_until IS NULL ORDER BY seq";
    }

    @Override
    public String lanesWithUnsent() {
        return "outbox_lane l STRAIGHT_JOIN outbox_log g FORCE INDEX (outbox_log_topic) ON "
                + logAfter("l.topic", "l.cursor_position");
    }

    @Override
    public String logDue() {
        return """
                (COALESCE((SELECT g.log_position FROM outbox_log g FORCE INDEX (outbox_log_topic) WHERE g.topic = l.topic
                            ORDER BY g.topic DESC, g.log_position DESC LIMIT 1), 0) > l.cursor_position)""";
    }

    @Override
    public String heldDue() {
        return """
                COALESCE((SELECT h.due_or_never FROM outbox_held h FORCE INDEX (outbox_held_next) WHERE h.lane_id = l.id
                           ORDER BY h.lane_id, h.due_or_never LIMIT 1) <= CURRENT_TIMESTAMP, FALSE)""";
    }

    // Not first_of_key, which is the same: MySQL may read all of an index that has every column asked for.
    @Override
    public List<String> heldKeys(Sql sql, long lane, Set<String> keys) throws SQLException {
        return sql.list(
                "SELECT event_key FROM outbox_held FORCE INDEX (outbox_held_first) WHERE lane_id = ? AND first_of_key = ANY (?)",
                row -> row.getString(1),
                lane,
                Sql.texts(keys));
    }

    // With a column that the index lacks, for the same reason.
    @Override
    public String updateHeld(String changes, String condition, String from) {
        return "UPDATE (SELECT g.log_position, g.size_bytes%s) one STRAIGHT_JOIN outbox_held h ON h.log_position = one.log_position SET %s WHERE %s"
                .formatted(from, changes, condition);
    }

    @Override
    public Optional<String> insertFromUpdate(String insert, String update) {
        return Optional.empty();
    }

    @Override
    public List<Long> lockPending(Sql sql, List<Long> seqs) throws SQLException {
        return sql.list("SELECT seq FROM " + PICKED + lockPicked, row -> row.getLong(1), seqs.toString());
    }

    @Override
    public int moveRows(Sql sql, String copy, long head, List<Long> seqs) throws SQLException {
        return Math.min(
                sql.update(copy.formatted("? + j.place", PICKED), head, seqs.toString()), deletePending(sql, seqs));
    }

    @Override
    public int deletePending(Sql sql, List<Long> seqs) throws SQLException {
        return sql.update("DELETE outbox_pending FROM " + PICKED, seqs.toString());
    }

    @Override
    public String sharedLock() {
        return " LOCK IN SHARE MODE";
    }

    @Override
    public boolean isDuplicateKey(SQLException error) {
        return error.getErrorCode() == DUPLICATE_KEY;
    }
}
