package org.eeoutbox.store;

import java.sql.SQLException;
import java.util.Set;

final class PostgresDialect implements Dialect {
    /** "eeoutbox" in ASCII. */
    private static final long SCHEMA_LOCK = 0x65656f7574626f78L;

    @Override
    public String folder() {
        return "postgresql";
    }

    @Override
    public void checkDurable(Sql sql) {
        // PostgreSQL's defaults are durable, and whoever changed them chose the same for the business data.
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
