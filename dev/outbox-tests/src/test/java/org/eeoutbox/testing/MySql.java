package org.eeoutbox.testing;

import java.io.IOException;
import org.eeoutbox.launcher.Database;

/** A real MySQL with the awkward defaults of {@link MariaDb}, for the tests with the tag "x86". */
public final class MySql {
    private static final Shared<DatabaseServer> SHARED = new Shared<>(MySql::start);

    private MySql() {}

    /** One server for all tests, reached through MySQL's driver. */
    public static DatabaseServer shared() {
        return SHARED.get();
    }

    private static DatabaseServer start() throws IOException, InterruptedException {
        String program = System.getenv("MYSQLD");
        if (program == null || program.isBlank()) {
            throw new IllegalStateException(
                    "MYSQLD must name MySQL's server program. Run: eval \"$(dev/x86-servers.sh target/x86)\"");
        }
        return new MariaDb(program);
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
