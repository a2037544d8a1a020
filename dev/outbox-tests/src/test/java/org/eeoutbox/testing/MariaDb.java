package org.eeoutbox.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eeoutbox.launcher.Database;
import org.jspecify.annotations.Nullable;

/**
 * A real MariaDB with durable commits and awkward defaults: latin1, a collation that ignores case, REPEATABLE READ and a zone of its own.
 * {@link MySql} starts MySQL in the same way.
 */
public final class MariaDb implements DatabaseServer {
    private static final Shared<MariaDb> SHARED = new Shared<>(() -> new MariaDb(null));

    private final int port = Scratch.port();
    private final @Nullable String mysqld;

    /** Starts MySQL's server program if one is given. */
    MariaDb(@Nullable String mysqld, String... options) throws IOException, InterruptedException {
        this.mysqld = mysqld;
        Path folder = Scratch.folder("mariadb");
        // A server that starts deletes the temporary tables in its tmpdir, also those of another server.
        List<String> common = List.of(
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--tmpdir=" + folder,
                "--user=" + System.getProperty("user.name"));
        String mariadbd = Files.exists(Path.of("/usr/sbin/mariadbd")) ? "/usr/sbin/mariadbd" : "mariadbd";
        Processes.run(new ProcessBuilder(
                mysqld == null
                        ? command(
                                "mariadb-install-db",
                                common,
                                "--auth-root-authentication-method=normal",
                                "--skip-test-db")
                        : command(mysqld, common, "--initialize-insecure")));
        new Daemon(
                        folder.resolve("server.log"),
                        Map.of(),
                        command(
                                mysqld == null ? mariadbd : mysqld,
                                Stream.concat(common.stream(), Stream.of(options))
                                        .toList(),
                                mysqld == null ? "--innodb-log-file-size=256M" : "--mysqlx=OFF",
                                "--bind-address=127.0.0.1",
                                "--port=" + port,
                                "--socket=socket",
                                "--innodb-buffer-pool-size=512M",
                                "--max-connections=400",
                                "--max-connect-errors=100000",
                                "--character-set-server=latin1",
                                "--collation-server=latin1_swedish_ci",
                                "--transaction-isolation=REPEATABLE-READ",
                                "--default-time-zone=+09:00",
                                "--sql-mode=TRADITIONAL,ONLY_FULL_GROUP_BY"))
                .stopLater()
                .await("ready for connections");
    }

    private static List<String> command(String program, List<String> common, String... more) {
        return Stream.of(List.of(program), common, List.of(more))
                .flatMap(List::stream)
                .toList();
    }

    /** One server for all tests. */
    public static MariaDb shared() {
        return SHARED.get();
    }

    /** Another server, whose log can be tailed. It stops with the test or class that asked for it. */
    public static MariaDb withBinaryLog() throws IOException, InterruptedException {
        return new MariaDb(null, "--log-bin=binlog", "--binlog-format=ROW", "--server-id=1");
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public Database newDatabase() {
        String name = Scratch.name("db");
        run(
                "CREATE DATABASE " + name,
                "CREATE USER IF NOT EXISTS tests@localhost IDENTIFIED BY 'tests'",
                "GRANT ALL ON *.* TO tests@localhost WITH GRANT OPTION");
        Leftovers.later(() ->
                run("SET lock_wait_timeout = 10, innodb_lock_wait_timeout = 10", "DROP DATABASE IF EXISTS " + name));
        // Without TLS, so that a proxy can read the statements.
        return new Database(
                url() + name + (mysqld == null ? "" : "?sslMode=DISABLED&allowPublicKeyRetrieval=true"),
                "tests",
                "tests");
    }

    private String url() {
        return (mysqld == null ? "jdbc:mariadb" : "jdbc:mysql") + "://127.0.0.1:" + port + "/";
    }

    private void run(String... statements) {
        try (Connection connection = DriverManager.getConnection(url(), "root", "");
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
