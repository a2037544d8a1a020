package org.eeoutbox.internal.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.jspecify.annotations.Nullable;

final class PostgresDialect implements Dialect {
    /** "eeoutbox" in ASCII. */
    private static final long SCHEMA_LOCK = 0x65656f7574626f78L;

    private static final String ON_INDEXES = """
            set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
            set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)""";

    // Never set for the session, which behind PgBouncer is also other clients'.
    private static final String READ_COMMITTED = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; ";

    // The log may be updated only in the columns that an erasure clears.
    private static final String MISSING_GRANTS = """
            SELECT needed FROM unnest(CAST(? AS TEXT[])) needed, split_part(needed, ' ', 1) privilege,
                   concat(quote_ident(?), '.', reverse(split_part(reverse(needed), ' ', 1))) name
             WHERE NOT CASE privilege WHEN 'EXECUTE' THEN has_function_privilege(to_regproc(name), privilege)
                                      WHEN 'UPDATE' THEN has_any_column_privilege(to_regclass(name), privilege)
                                      ELSE has_table_privilege(to_regclass(name), privilege) END""";

    private static final String PATH = "SELECT CAST(unnest(current_schemas(false)) AS TEXT)";

    @Override
    public String product() {
        return "PostgreSQL";
    }

    @Override
    public boolean isolatesEachTransaction() {
        return true;
    }

    @Override
    public void check(Sql sql) throws SQLException {
        String encoding =
                sql.first("SHOW server_encoding", row -> row.getString(1)).orElseThrow();
        if (!encoding.equals("UTF8")) {
            throw new OutboxException(
                    "The database's encoding is " + encoding
                            + ", which cannot hold every key and payload; use a database that was created with ENCODING 'UTF8'");
        }
    }

    @Override
    public List<String> searchPath(Sql sql) throws SQLException {
        List<String> path = sql.list(PATH, row -> row.getString(1));
        path.addAll(sql.listLast("SET LOCAL search_path TO DEFAULT; " + PATH, row -> row.getString(1)));
        return path;
    }

    // Not to_regclass, whose cache may not know of tables that were made while this transaction waited for the lock.
    @Override
    public boolean hasTables(Sql sql, String schema) throws SQLException {
        return sql.number("SELECT COUNT(*) FROM pg_tables WHERE tablename = 'outbox_head' AND schemaname = ?", schema)
                > 0;
    }

    @Override
    public List<String> missingGrants(Sql sql, List<String> needed) throws SQLException {
        var all = new ArrayList<>(needed);
        all.add("EXECUTE ON FUNCTION outbox_move");
        return sql.list(MISSING_GRANTS, row -> row.getString(1), Sql.texts(all), sql.schema());
    }

    @Override
    public String connectionQuery() {
        return "SELECT concat(extract(epoch FROM pg_postmaster_start_time()), '/', pg_backend_pid())";
    }

    // Loading a dump makes the table anew, and copying a database gives it another number.
    @Override
    public String storage(Sql sql) throws SQLException {
        String tables = """
                SELECT concat(CAST(to_regclass(?) AS OID), '/', oid) FROM pg_database WHERE datname = current_database()""";
        return sql.first(tables, row -> row.getString(1), quote(sql.schema()) + ".outbox_head")
                        .orElseThrow()
                + timeline(sql);
    }

    /** A recovery to a point in time starts another, and so does the promotion of a replica. */
    private static String timeline(Sql sql) throws SQLException {
        try {
            return sql.first(
                            "SELECT left(pg_walfile_name(pg_current_wal_insert_lsn()), 8)",
                            row -> "/" + row.getString(1))
                    .orElseThrow();
        } catch (SQLException e) {
            // A hosted variant may lack these functions, or forbid them.
            if (String.valueOf(e.getSQLState()).matches("(0A|42|55|XX).*")) {
                return "";
            }
            throw e;
        }
    }

    @Override
    public int versionWithoutHead(Sql sql) throws SQLException {
        // Versions 2 and 3 each added one of these.
        String added =
                "SELECT COUNT(*) FROM pg_tables WHERE tablename IN ('outbox_broker', 'outbox_offer') AND schemaname = ?";
        return 1 + (int) sql.number(added, sql.schema());
    }

    @Override
    public Undo lockSchema(Sql sql) throws SQLException {
        // The role's own timeouts are for its application's statements, and would end the wait for another node.
        sql.execute(READ_COMMITTED + """
                SELECT set_config('statement_timeout', '0', true), set_config('lock_timeout', '0', true),
                       set_config('idle_in_transaction_session_timeout', '1min', true);
                SELECT pg_advisory_xact_lock(%s)""".formatted(SCHEMA_LOCK));
        return Undo.NOTHING;
    }

    @Override
    public Undo enterSchema(Sql sql) throws SQLException {
        sql.verbatim("SET LOCAL search_path = " + pathTo(sql.schema()));
        return Undo.NOTHING;
    }

    private String pathTo(String schema) {
        return quote(schema) + ", pg_temp";
    }

    // The driver splits it, and knows a function's body from the statements around it.
    @Override
    public List<String> statements(String script) {
        return List.of(script);
    }

    // Statistics taken while a table was small would otherwise leave cached plans that scan it when it is large.
    @Override
    public Undo guard(Sql sql) throws SQLException {
        sql.execute(
                READ_COMMITTED + "SELECT set_config('idle_in_transaction_session_timeout', '5s', true), " + ON_INDEXES);
        return Undo.NOTHING;
    }

    // The driver sends both statements at once, and the server runs them in one transaction.
    @Override
    public <T> List<T> listGuarded(Sql sql, String query, Sql.Mapper<T> mapper, Object... values) throws SQLException {
        return sql.listLast("SELECT " + ON_INDEXES + "; " + query, mapper, values);
    }

    // Given "topic = ?" the planner may walk the primary key instead, which is slow for a rare topic.
    @Override
    public String logAfter(String column, String value, String position) {
        return "g.%1$s <= %2$s AND (g.%1$s, g.log_position) > (%2$s, %3$s)".formatted(column, value, position);
    }

    @Override
    public boolean rollsBackSilently() {
        return true;
    }

    @Override
    public boolean loadsLazily() {
        return true;
    }

    @Override
    public boolean isPartitioned(Sql sql) throws SQLException {
        return sql.first(
                        "SELECT 1 FROM pg_partitioned_table WHERE partrelid = to_regclass(?)",
                        row -> true,
                        quote(sql.schema()) + ".outbox_log")
                .isPresent();
    }

    @Override
    public Undo guardReport(Sql sql) throws SQLException {
        sql.execute(READ_COMMITTED + """
                SELECT set_config('idle_in_transaction_session_timeout', '5s', true), set_config('jit', 'off', true),
                       set_config('statement_timeout', '25s', true), set_config('random_page_cost', '1.1', true),
                       set_config('plan_cache_mode', 'force_custom_plan', true)""");
        return Undo.NOTHING;
    }

    @Override
    public void groupByHashing(Sql sql) throws SQLException {
        sql.execute("""
                SELECT set_config('enable_sort', 'off', true), set_config('enable_nestloop', 'off', true),
                       set_config('work_mem', '32MB', true), set_config('parallel_setup_cost', '0', true)""");
    }

    @Override
    public String everyHeldRow() {
        return "ctid > '(0,0)'";
    }

    @Override
    public Optional<String> insertFromUpdate(String insert, String update) {
        return Optional.of("WITH updated AS (" + update + " RETURNING *) " + insert + " FROM updated");
    }

    @Override
    public String withoutWaitingForDisk() {
        return " WHERE set_config('synchronous_commit', 'off', true) IS NOT NULL";
    }

    @Override
    public String statementTime() {
        return "statement_timestamp()";
    }

    @Override
    public boolean hasMoveFunction() {
        return true;
    }

    // The function finds its tables through the search path.
    @Override
    public <T> List<T> listMoving(Sql sql, String query, Sql.Mapper<T> mapper, Object... values) throws SQLException {
        return sql.listLast(
                "SELECT set_config('search_path', ?, true), " + ON_INDEXES + "; " + query,
                mapper,
                Stream.concat(Stream.of(pathTo(sql.schema())), Stream.of(values))
                        .toArray());
    }

    @Override
    public boolean insertIfAbsent(Sql sql, String insert, @Nullable Object... values) throws SQLException {
        return sql.update(insert + " ON CONFLICT DO NOTHING", values) == 1;
    }

    @Override
    public String sharedLock() {
        return " FOR SHARE";
    }

    @Override
    public void appendToLog(Sql sql, LogRows rows) throws SQLException {
        rows.appendAsArraysAndCommit(sql);
    }
}
