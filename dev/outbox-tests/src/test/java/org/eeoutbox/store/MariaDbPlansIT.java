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
        return tables
                .rows(
                        "SHOW SESSION STATUS WHERE variable_name LIKE 'Handler_read%' OR variable_name = 'Handler_icp_attempts'")
                .stream()
                .mapToLong(row -> Long.parseLong(row.split(" ")[1]))
                .sum();
    }
}
