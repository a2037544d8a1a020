package org.eeoutbox.store;

import java.time.Duration;
import javax.sql.DataSource;
import org.eeoutbox.OutboxException;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Applies the schema scripts, under a history table and location that an application's own Flyway does not see. */
final class Schema {
    private static final String HISTORY = "outbox_schema_history";
    private static final String VERSION = "1";
    private static final Duration MIGRATION_TIMEOUT = Duration.ofMinutes(10);
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);

    private final Database database;

    Schema(Database database) {
        this.database = database;
    }

    void migrate(DataSource dataSource) {
        Flyway flyway = Flyway.configure(Schema.class.getClassLoader())
                .dataSource(dataSource)
                .locations("classpath:org/eeoutbox/schema/" + database.dialect().folder())
                .failOnMissingLocations(true)
                .table(HISTORY)
                // The application's tables may be there already.
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .load();
        try {
            // Flyway's own lock does not cover its choice between a baseline and a first migration.
            database.borrow(MIGRATION_TIMEOUT, true, sql -> {
                database.dialect().lockSchema(sql);
                return flyway.migrate();
            });
        } catch (FlywayException e) {
            throw new OutboxException("The outbox's schema could not be applied: " + e.getMessage(), e);
        }
    }

    boolean isCurrent() {
        String applied = "SELECT 1 FROM \"%s\", outbox_head WHERE \"version\" = ? AND \"success\"".formatted(HISTORY);
        try {
            return database.borrow(PROBE_TIMEOUT, false, sql -> sql.first(applied, row -> true, VERSION))
                    .isPresent();
        } catch (OutboxException e) {
            return false;
        }
    }
}
