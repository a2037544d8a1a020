package org.eeoutbox.store;

import java.time.Duration;
import javax.sql.DataSource;
import org.eeoutbox.OutboxException;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Applies the schema scripts, under a history table and location that an application's own Flyway does not see. */
final class Migration {
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private Migration() {}

    static void run(Database database, DataSource dataSource, Schema schema) {
        try {
            // Flyway's own lock does not cover its choice between a baseline and a first migration.
            database.borrow(
                    TIMEOUT,
                    database.dialect()::lockSchema,
                    sql -> Flyway.configure(Migration.class.getClassLoader())
                            .dataSource(dataSource)
                            .defaultSchema(
                                    database.dialect().schemaOfTables(sql).orElse(null))
                            .locations("classpath:org/eeoutbox/schema/"
                                    + database.dialect().folder())
                            .failOnMissingLocations(true)
                            .table("outbox_schema_history")
                            // The application's tables may be there already, or a version applied by hand.
                            .baselineOnMigrate(true)
                            .baselineVersion(
                                    Integer.toString(schema.version(sql).number()))
                            .load()
                            .migrate());
        } catch (FlywayException e) {
            throw new OutboxException(
                    "The outbox's schema could not be applied. If this role may not create tables, have a DBA do it. "
                            + e.getMessage(),
                    e);
        }
    }
}
