package org.eeoutbox.store;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

final class PostgresDialect implements Dialect {
    /** "eeoutbox" in ASCII. */
    private static final long SCHEMA_LOCK = 0x65656f7574626f78L;

    /** What {@code server-config/postgresql/grant-application.sql} grants. */
    private static final String MISSING_GRANTS = """
            SELECT privilege || ' ON ' || name
              FROM (VALUES ('outbox_pending', 'SELECT INSERT DELETE'), ('outbox_head', 'SELECT UPDATE'),
                           ('outbox_log', 'SELECT INSERT'), ('outbox_lane', 'SELECT INSERT UPDATE'),
                           ('outbox_held', 'SELECT INSERT UPDATE DELETE'), ('outbox_passed', 'SELECT INSERT'),
                           ('outbox_resolved', 'SELECT INSERT'), ('outbox_attempt', 'SELECT INSERT'),
                           ('outbox_audit', 'SELECT INSERT'), ('outbox_inbox', 'INSERT'),
                           ('outbox_consumer', 'SELECT INSERT UPDATE'), ('outbox_sample', 'SELECT INSERT DELETE')
                   ) needed (name, privileges), unnest(string_to_array(privileges, ' ')) privilege
             WHERE NOT has_table_privilege(to_regclass(name), privilege)
            UNION ALL
            SELECT 'EXECUTE ON FUNCTION outbox_move'
             WHERE NOT has_function_privilege(to_regproc('outbox_move'), 'EXECUTE')""";

    @Override
    public String folder() {
        return "postgresql";
    }

    @Override
    public void checkDurable(Sql sql) {
        // PostgreSQL's defaults are durable, and whoever changed them chose the same for the business data.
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
    public List<String> missingGrants(Sql sql) throws SQLException {
        return sql.list(MISSING_GRANTS, row -> row.getString(1));
    }

    @Override
    public String connectionQuery() {
        return "SELECT concat(extract(epoch FROM pg_postmaster_start_time()), '/', pg_backend_pid())";
    }

    @Override
    public void lockSchema(Sql sql) throws SQLException {
        sql.execute("SELECT pg_advisory_xact_lock(" + SCHEMA_LOCK + ")");
    }

    // Statistics taken while a table was small would otherwise leave cached plans that scan it when it is large.
    @Override
    public void guard(Sql sql) throws SQLException {
        sql.execute("""
                SELECT set_config('idle_in_transaction_session_timeout', '5s', true),
                       set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)""");
    }

    // Given "topic = ?" the planner may walk the primary key instead, which is slow for a rare topic.
    @Override
    public String logAfter(String topic, String position) {
        return "g.topic <= %1$s AND (g.topic, g.log_position) > (%1$s, %2$s)".formatted(topic, position);
    }

    @Override
    public void guardReport(Sql sql) throws SQLException {
        sql.execute("""
                SELECT set_config('idle_in_transaction_session_timeout', '5s', true), set_config('jit', 'off', true),
                       set_config('statement_timeout', '25s', true), set_config('random_page_cost', '1.1', true),
                       set_config('plan_cache_mode', 'force_custom_plan', true)""");
    }

    @Override
    public void groupByHashing(Sql sql) throws SQLException {
        sql.execute("SELECT set_config('enable_sort', 'off', true), set_config('work_mem', '32MB', true)");
    }

    @Override
    public String keyBefore() {
        return "g.event_key >= ? AND g.event_key <= ? AND g.log_position < ?";
    }

    @Override
    public String insertFromUpdate(String insert, String update) {
        return "WITH updated AS (" + update + " RETURNING *) " + insert + " FROM updated";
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
    public boolean insertIfAbsent(Sql sql, String insert, Object... values) throws SQLException {
        return sql.update(insert + " ON CONFLICT DO NOTHING", values) == 1;
    }
}
