package org.eeoutbox.store;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class PostgresDialect implements Dialect {
    /** "eeoutbox" in ASCII. */
    private static final long SCHEMA_LOCK = 0x65656f7574626f78L;

    private static final String ON_INDEXES = """
            set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
            set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)""";

    // The log may be updated only in the columns that an erasure clears.
    private static final String MISSING_GRANTS = """
            SELECT needed FROM unnest(?) needed, split_part(needed, ' ', 1) privilege, to_regclass(split_part(needed, ' ', 3)) name
             WHERE NOT CASE privilege WHEN 'UPDATE' THEN has_any_column_privilege(name, privilege)
                                      ELSE has_table_privilege(name, privilege) END
            UNION ALL
            SELECT 'EXECUTE ON FUNCTION outbox_move'
             WHERE NOT has_function_privilege(to_regproc('outbox_move'), 'EXECUTE')""";

    @Override
    public String folder() {
        return "postgresql";
    }

    @Override
    public Optional<String> schemaOfTables(Sql sql) throws SQLException {
        // Not to_regclass, whose cache may not know of tables that were made while this transaction waited for the
        // lock.
        return sql.first("""
                SELECT schemaname FROM pg_tables WHERE tablename = 'outbox_head' AND schemaname = ANY (current_schemas(false))
                 ORDER BY array_position(current_schemas(false), schemaname)""", row -> row.getString(1));
    }

    @Override
    public List<String> missingGrants(Sql sql, List<String> needed) throws SQLException {
        return sql.list(MISSING_GRANTS, row -> row.getString(1), Sql.texts(needed));
    }

    @Override
    public String connectionQuery() {
        return "SELECT concat(extract(epoch FROM pg_postmaster_start_time()), '/', pg_backend_pid())";
    }

    @Override
    public Undo lockSchema(Sql sql) throws SQLException {
        sql.execute("SELECT pg_advisory_xact_lock(" + SCHEMA_LOCK + ")");
        return Undo.NOTHING;
    }

    // Statistics taken while a table was small would otherwise leave cached plans that scan it when it is large.
    @Override
    public Undo guard(Sql sql) throws SQLException {
        sql.execute("SELECT set_config('idle_in_transaction_session_timeout', '5s', true), " + ON_INDEXES);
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
    public boolean loadsLazily() {
        return true;
    }

    @Override
    public boolean isPartitioned(Sql sql) throws SQLException {
        return sql.first("SELECT 1 FROM pg_partitioned_table WHERE partrelid = to_regclass('outbox_log')", row -> true)
                .isPresent();
    }

    @Override
    public Undo guardReport(Sql sql) throws SQLException {
        sql.execute("""
                SELECT set_config('idle_in_transaction_session_timeout', '5s', true), set_config('jit', 'off', true),
                       set_config('statement_timeout', '25s', true), set_config('random_page_cost', '1.1', true),
                       set_config('plan_cache_mode', 'force_custom_plan', true)""");
        return Undo.NOTHING;
    }

    @Override
    public void groupByHashing(Sql sql) throws SQLException {
        sql.execute("SELECT set_config('enable_sort', 'off', true), set_config('work_mem', '32MB', true)");
    }

    @Override
    public Optional<String> insertFromUpdate(String insert, String update) {
        return Optional.of("WITH updated AS (" + update + " RETURNING *) " + insert + " FROM updated");
    }

    @Override
    public Moved move(Database database, int maxEvents, long maxBytes) {
        return database.autoCommit(sql -> sql.first(
                        "SELECT moved, more, topics FROM outbox_move(?, ?)",
                        row -> new Moved(row.getInt(1), row.getBoolean(2), Set.of((String[])
                                row.getArray(3).getArray())),
                        maxEvents,
                        maxBytes)
                .orElseThrow());
    }

    @Override
    public boolean insertIfAbsent(Sql sql, String insert, @Nullable Object... values) throws SQLException {
        return sql.update(insert + " ON CONFLICT DO NOTHING", values) == 1;
    }
}
