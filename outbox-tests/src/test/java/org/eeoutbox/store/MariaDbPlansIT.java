package org.eeoutbox.store;

import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.MariaDb;
import org.junit.jupiter.api.Tag;

@Tag("slow")
class MariaDbPlansIT extends QueryPlans {
    @Override
    Database newDatabase() {
        return MariaDb.shared().newDatabase();
    }

    @Override
    void keepStatistics(String table) {
        tables.update("ALTER TABLE " + table + " STATS_AUTO_RECALC = 0");
    }

    @Override
    void analyze(String table) {
        tables.update("ANALYZE TABLE " + table);
    }

    @Override
    long rowsRead() {
        return tables.number("""
                SELECT CAST(SUM(variable_value) AS SIGNED) FROM information_schema.session_status
                 WHERE variable_name LIKE 'HANDLER_READ%' OR variable_name = 'HANDLER_ICP_ATTEMPTS'""");
    }
}
