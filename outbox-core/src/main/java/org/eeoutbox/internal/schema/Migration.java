package org.eeoutbox.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Undo;
import org.eeoutbox.internal.rules.Text;

/**
 * Applies the schema scripts that a database lacks, one node at a time.
 *
 * <p>A script's last statement sets the version. On PostgreSQL all scripts share one transaction. The other databases
 * commit each statement, so theirs may all be run again, and a script that was cut off starts over.
 */
public final class Migration {
    /** The script at index {@code n} leads from version {@code n} to the next. */
    public static final List<String> SCRIPTS = List.of("V1__outbox.sql", "V2__outbox.sql");

    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private Migration() {}

    @SuppressWarnings("try")
    static void run(Database database, Schema schema) {
        Dialect dialect = database.dialect();
        try {
            synchronized (dialect.schemaMonitor()) {
                database.borrow(TIMEOUT, dialect::lockSchema, sql -> {
                    try (Undo entered = dialect.enterSchema(sql)) {
                        // Read under the lock, since another node may have been first.
                        for (int version = schema.version(sql).number(); version < SCRIPTS.size(); version++) {
                            for (String statement : dialect.statements(read(dialect, SCRIPTS.get(version)))) {
                                sql.verbatim(statement);
                            }
                        }
                    }
                    return true;
                });
            }
        } catch (DatabaseException e) {
            throw new OutboxException(
                    "The outbox's scripts could not be applied to the schema %s. If this role may not create or alter tables, have a DBA do it. %s"
                            .formatted(Text.quote(database.schema()), e.getMessage()),
                    e);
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
