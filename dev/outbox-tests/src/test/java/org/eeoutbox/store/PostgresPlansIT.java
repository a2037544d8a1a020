package org.eeoutbox.store;

import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Postgres;

/** Also sees the plans inside the move's function. */
class PostgresPlansIT extends QueryPlans {
    @Override
    Database newDatabase() {
        return Postgres.shared().newDatabase();
    }

    @Override
    void keepStatistics(String table) {
        tables.update("ALTER TABLE " + table + " SET (autovacuum_enabled = false)");
        tables.update("VACUUM " + table);
    }

    @Override
    void analyze(String table) {
        tables.update("ANALYZE " + table);
    }

    @Override
    long rowsRead() {
        tables.rows("SELECT pg_stat_force_next_flush()");
        return tables.number(
                "SELECT (SELECT SUM(seq_tup_read) FROM pg_stat_user_tables) + (SELECT SUM(idx_tup_read) FROM pg_stat_user_indexes)");
    }
}
