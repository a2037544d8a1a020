package org.eeoutbox.internal.schema;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.jspecify.annotations.Nullable;

/**
 * Checks the schema's version and the role's rights, and has the schema brought up to date where that is allowed.
 *
 * <p>The scripts themselves write the version to {@code outbox_head}, so it is right when a DBA runs them by hand.
 */
public final class Schema {
    private static final int VERSION = Migration.SCRIPTS.size();
    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(3);

    private final Database database;

    /** Releases from the version {@code usableFrom} on stay ready on this schema, since they can at least publish. */
    record Version(int number, int usableFrom) {
        static final Version NONE = new Version(0, 0);
    }

    public Schema(Database database) {
        this.database = database;
    }

    /**
     * Checks the database and its schema, which it brings up to date if it may. Call it outside any transaction.
     *
     * @param name where the tables are; null to look where the connections do
     * @throws OutboxException if the database is unreachable, unsupported or unsafely set up
     */
    public static Database open(DataSource dataSource, @Nullable String name, boolean mayMigrate) {
        Database database = Database.inspect(dataSource, name);
        new Schema(database).prepare(mayMigrate);
        return database;
    }

    /** Refuses a role that may not delete. */
    public void requireRetentionGrants() {
        database.autoCommit(sql -> require(sql, Grants.RETENTION, "outbox.history"));
    }

    private void prepare(boolean mayMigrate) {
        database.autoCommit(this::refillIfEmptied);
        if (mayMigrate) {
            Migration.run(database, this, database.autoCommit(this::version).number());
        }
        Version version = database.autoCommit(this::version);
        if (version.number() == 0) {
            throw new OutboxException(
                    "The outbox's tables are not in a schema that this database role uses. Have them created, and put their schema"
                            + " on the role's search path with USAGE granted, or name it in outbox.schema.name; or set outbox.schema.migrate=true");
        }
        if (version.number() < VERSION || version.usableFrom() > VERSION) {
            String fix = version.number() < VERSION
                    ? "Have " + String.join(" and ", Migration.SCRIPTS.subList(version.number(), VERSION)) + " applied"
                    : "Upgrade the application";
            throw new OutboxException("The outbox's schema has version %s, but this release needs version %s. %s"
                    .formatted(version.number(), VERSION, fix));
        }
        database.autoCommit(sql -> require(sql, Grants.ALWAYS, "the outbox"));
    }

    private boolean refillIfEmptied(Sql sql) throws SQLException {
        Dialect dialect = database.dialect();
        boolean emptied =
                dialect.hasTables(sql, database.schema()) && version(sql).equals(Version.NONE);
        int version = emptied ? dialect.versionWithoutHead(sql) : 0;
        if (version > 0) {
            refill(sql, dialect, version);
        }
        return emptied;
    }

    /** Puts back the two rows that the schema starts with, if the tables have been emptied, as test suites do. */
    public static void refill(Sql sql, Dialect dialect) throws SQLException {
        refill(sql, dialect, VERSION);
    }

    private static void refill(Sql sql, Dialect dialect, int version) throws SQLException {
        refill(sql, dialect, "outbox_history", "(id, archived_through) VALUES (1, 0)");
        refill(
                sql,
                dialect,
                "outbox_head",
                "VALUES (1, 0, " + version + ", " + Math.max(1, version - 1) + ", CURRENT_TIMESTAMP)");
    }

    private static void refill(Sql sql, Dialect dialect, String table, String row) throws SQLException {
        if (sql.number("SELECT COUNT(*) FROM " + table) == 0) {
            String insert = "INSERT INTO " + table + " " + row;
            try {
                dialect.insertIfAbsent(sql, insert);
            } catch (SQLException e) {
                throw new OutboxException(
                        "The table %s has been emptied, and this role could not put its row back. Have this run: %s"
                                .formatted(table, insert),
                        e);
            }
        }
    }

    Version version(Sql sql) throws SQLException {
        if (!database.dialect().hasTables(sql, database.schema())) {
            return Version.NONE;
        }
        return stored(require(sql, List.of("SELECT ON outbox_head"), "the outbox"));
    }

    private Sql require(Sql sql, List<String> grants, String neededBy) throws SQLException {
        List<String> missing = database.dialect().missingGrants(sql, grants);
        if (!missing.isEmpty()) {
            throw new OutboxException("The database role lacks rights that " + neededBy + " needs. Grant it "
                    + String.join("; ", missing));
        }
        return sql;
    }

    private static Version stored(Sql sql) throws SQLException {
        return sql.first(
                        "SELECT schema_version, usable_from FROM outbox_head",
                        row -> new Version(row.getInt(1), row.getInt(2)))
                .orElse(Version.NONE);
    }

    /** Whether the database answers and has the schema that this release needs. */
    public boolean isCurrent() {
        try {
            Version version = database.borrow(PROBE_TIMEOUT, null, Schema::stored);
            return version.number() >= VERSION && version.usableFrom() <= VERSION;
        } catch (OutboxException e) {
            return false;
        }
    }
}
