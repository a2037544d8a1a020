package org.eeoutbox.store;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.eeoutbox.OutboxException;

/**
 * Checks the schema's version and the role's rights, and has the schema brought up to date where that is allowed.
 *
 * <p>The version is in {@code outbox_head} and not in Flyway's history, because a DBA may run the scripts by hand.
 */
final class Schema {
    private static final int VERSION = 1;
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);

    private final Database database;

    /** A schema that has only gained things since the version {@code usableFrom} also suits releases from that one on. */
    record Version(int number, int usableFrom) {
        static final Version NONE = new Version(0, 0);
    }

    Schema(Database database) {
        this.database = database;
    }

    void prepare(DataSource dataSource, boolean mayMigrate) {
        if (mayMigrate && database.autoCommit(this::version).number() < VERSION) {
            Migration.run(database, dataSource, this);
        }
        Version version = database.autoCommit(this::version);
        if (version.number() == 0) {
            throw new OutboxException(
                    "The outbox's tables are not in a schema that this database role uses. Have them created, and put"
                            + " their schema on the role's search path with USAGE granted; or set outbox.schema.migrate=true");
        }
        if (version.number() < VERSION || version.usableFrom() > VERSION) {
            throw new OutboxException("The outbox's schema has version %s, but this release needs version %s. %s"
                    .formatted(
                            version.number(),
                            VERSION,
                            version.number() < VERSION ? "Have its later scripts applied" : "Upgrade the application"));
        }
    }

    Version version(Sql sql) throws SQLException {
        if (database.dialect().schemaOfTables(sql).isEmpty()) {
            return Version.NONE;
        }
        List<String> missing = database.dialect().missingGrants(sql, Grants.ALWAYS);
        if (!missing.isEmpty()) {
            throw new OutboxException(
                    "The database role lacks rights that the outbox needs. Grant it " + String.join("; ", missing));
        }
        return stored(sql);
    }

    private static Version stored(Sql sql) throws SQLException {
        return sql.first(
                        "SELECT schema_version, usable_from FROM outbox_head",
                        row -> new Version(row.getInt(1), row.getInt(2)))
                .orElse(Version.NONE);
    }

    boolean isCurrent() {
        try {
            Version version = database.borrow(PROBE_TIMEOUT, null, Schema::stored);
            return version.number() >= VERSION && version.usableFrom() <= VERSION;
        } catch (OutboxException e) {
            return false;
        }
    }
}
