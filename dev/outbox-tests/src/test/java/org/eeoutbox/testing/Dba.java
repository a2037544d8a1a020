package org.eeoutbox.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.eeoutbox.launcher.Database;

/** Sets a PostgreSQL database up as the manual has a DBA do: the outbox in a schema of its own, and roles without DDL rights. */
public final class Dba {
    public final Database owner = Postgres.shared().newDatabase();
    public final Database application = new Database(owner.url(), Scratch.name("application"), "secret");
    public final Database producer = new Database(owner.url(), Scratch.name("producer"), "secret");

    public Dba() {
        for (Database role : List.of(application, producer)) {
            run("CREATE ROLE %1$s LOGIN PASSWORD 'secret'; ALTER ROLE %1$s SET search_path = public, events"
                    .formatted(role.user()));
        }
        run("CREATE SCHEMA events");
        for (String script : List.of(
                "outbox-core/src/main/resources/org/eeoutbox/schema/postgresql/V1__outbox.sql",
                "outbox-core/src/main/resources/org/eeoutbox/schema/postgresql/V2__outbox.sql",
                "outbox-core/src/main/resources/org/eeoutbox/schema/postgresql/V3__outbox.sql",
                "server-config/postgresql/grant-application.sql",
                "server-config/postgresql/grant-producer.sql")) {
            script(script);
        }
    }

    public void script(String path) {
        run(read(path)
                .replace(":\"schema\"", "events")
                .replace(":\"application\"", application.user())
                .replace(":\"producer\"", producer.user()));
    }

    private static String read(String script) {
        try {
            return Files.readString(Scratch.CHECKOUT.resolve(script));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs statements as the owner, in the outbox's schema. */
    public void run(String sql) {
        try (Connection connection = DriverManager.getConnection(owner.url(), owner.user(), owner.password());
                Statement statement = connection.createStatement()) {
            statement.execute("SET search_path = events, public; " + sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
