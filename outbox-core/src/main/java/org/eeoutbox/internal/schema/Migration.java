package org.eeoutbox.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Undo;
import org.eeoutbox.internal.rules.Text;

/**
 * Applies the schema scripts that a database lacks, one node at a time.
 *
 * <p>A script's last statement sets the version. On PostgreSQL each script has a transaction of its own, so that
 * its locks do not last through the next. The other databases commit each statement, so their scripts may all be run
 * again, and one that was cut off starts over.
 */
public final class Migration {
    /** The script at index {@code n} leads from version {@code n} to the next. */
    public static final List<String> SCRIPTS = List.of("V1__outbox.sql", "V2__outbox.sql", "V3__outbox.sql");

    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private Migration() {}

    static void run(Database database, Schema schema, int from) {
        Dialect dialect = database.dialect();
        try {
            synchronized (dialect.schemaMonitor()) {
                for (int step = from; step < SCRIPTS.size(); step++) {
                    database.borrow(TIMEOUT, dialect::lockSchema, sql -> applyNext(sql, dialect, schema));
                }
            }
        } catch (DatabaseException e) {
            throw new OutboxException(
                    "The outbox's scripts could not be applied to the schema %s. If this role may not create or alter tables, have a DBA do it. %s"
                            .formatted(Text.quote(database.schema()), e.getMessage()),
                    e);
        }
    }

    @SuppressWarnings("try")
    private static int applyNext(Sql sql, Dialect dialect, Schema schema) throws SQLException {
        try (Undo entered = dialect.enterSchema(sql)) {
            // Read under the lock, since another node may have been first.
            int version = schema.version(sql).number();
            if (version < SCRIPTS.size()) {
                for (String statement : dialect.statements(read(dialect, SCRIPTS.get(version)))) {
                    sql.verbatim(statement);
                }
            }
            return version;
        }
    }

    private static String read(Dialect dialect, String script) {
        String name = "/org/eeoutbox/schema/" + dialect.folder() + "/" + script;
        try (InputStream in = requireNonNull(Migration.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
