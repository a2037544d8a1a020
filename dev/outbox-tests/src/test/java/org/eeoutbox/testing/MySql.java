package org.eeoutbox.testing;

import java.io.IOException;
import org.eeoutbox.launcher.Database;

/** A real MySQL with the awkward defaults of {@link MariaDb}, for the tests with the tag "x86". */
public final class MySql {
    private static DatabaseServer shared;

    private MySql() {}

    /** One server for all tests, reached through MySQL's driver. It stops with the JVM. */
    public static synchronized DatabaseServer shared() {
        if (shared == null) {
            String program = System.getenv("MYSQLD");
            if (program == null || program.isBlank()) {
                throw new IllegalStateException(
                        "MYSQLD must name MySQL's server program. Run: eval \"$(dev/x86-servers.sh target/x86)\"");
            }
            try {
                shared = new MariaDb(program);
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException("MySQL did not start; see docs/testing.md", e);
            }
        }
        return shared;
    }

    /** The same server, reached as {@code start.sh} reaches it. */
    public static DatabaseServer withMariaDbsDriver() {
        DatabaseServer server = shared();
        return new DatabaseServer() {
            @Override
            public int port() {
                return server.port();
            }

            @Override
            public Database newDatabase() {
                Database database = server.newDatabase();
                return new Database(
                        database.url().replace("jdbc:mysql:", "jdbc:mariadb:"), database.user(), database.password());
            }
        };
    }
}
