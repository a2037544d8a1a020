package org.eeoutbox.bench.runner;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.eeoutbox.launcher.Database;

/** One PostgreSQL and one Artemis, on loopback and with durable commits. */
final class Servers implements AutoCloseable {
    static final Path BUILD = Path.of("dev/outbox-launcher/target").toAbsolutePath();

    /** At its default level, Artemis writes an audit line for every message. */
    static final String LOGGING = "-Djava.util.logging.config.file=dev/outbox-bench/logging.properties";

    final Path folder;
    final int brokerPort = freePort();
    private final EmbeddedPostgres postgres;
    private final Process broker;

    Servers() throws IOException, SQLException {
        folder = Files.createTempDirectory(
                Files.createDirectories(Path.of("dev/outbox-bench/target").toAbsolutePath()), "run");
        postgres = EmbeddedPostgres.builder()
                .setDataDirectory(folder.resolve("postgres"))
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("fsync", "on")
                .setServerConfig("synchronous_commit", "on")
                .setServerConfig("shared_buffers", "512MB")
                .setServerConfig("max_wal_size", "4GB")
                .setServerConfig("shared_preload_libraries", "pg_stat_statements")
                .start();
        setAutovacuum(false);
        // The agent ends it with this JVM.
        broker = java(List.of(
                "-javaagent:" + BUILD.resolve("launcher.jar"),
                LOGGING,
                "-Xms6g",
                "-Xmx6g",
                "-XX:+UseParallelGC",
                "-XX:+AlwaysPreTouch",
                "-cp",
                System.getProperty("java.class.path"),
                BrokerMain.class.getName(),
                folder.resolve("artemis").toString(),
                "" + brokerPort));
        if (!"ready".equals(broker.inputReader().readLine())) {
            throw new IOException("The broker did not start");
        }
    }

    static Process java(List<String> arguments) throws IOException {
        var command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(arguments);
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same for every contender's JVM. */
    List<String> javaOptions(String heap) throws IOException {
        return List.of(
                "-Xms" + heap,
                "-Xmx" + heap,
                "-XX:+UseParallelGC",
                "-XX:+AlwaysPreTouch",
                "-Dbroker.pid=" + broker.pid(),
                "-Ddatabase.pid="
                        + Files.readAllLines(folder.resolve("postgres/postmaster.pid"))
                                .get(0));
    }

    int databasePort() {
        return postgres.getPort();
    }

    static Database database(int port) {
        return new Database("jdbc:postgresql://127.0.0.1:" + port + "/bench", "postgres", "postgres");
    }

    Database newDatabase() throws SQLException {
        administer(
                "DROP DATABASE IF EXISTS bench WITH (FORCE)",
                "CREATE DATABASE bench ENCODING 'UTF8' TEMPLATE template0");
        sql("CREATE EXTENSION pg_stat_statements");
        return database(databasePort());
    }

    void setAutovacuum(boolean on) throws SQLException {
        administer("ALTER SYSTEM SET autovacuum = " + on, "SELECT pg_reload_conf()");
    }

    private void administer(String... statements) throws SQLException {
        try (Connection connection = postgres.getPostgresDatabase().getConnection();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Returns the first column of each row, if there are rows. */
    List<String> sql(String sql) throws SQLException {
        try (Connection connection = postgres.getDatabase("postgres", "bench").getConnection();
                Statement statement = connection.createStatement()) {
            var rows = new ArrayList<String>();
            if (statement.execute(sql)) {
                for (ResultSet result = statement.getResultSet(); result.next(); ) {
                    rows.add(result.getString(1));
                }
            }
            return rows;
        }
    }

    @Override
    public void close() throws IOException {
        broker.destroyForcibly().onExit().join();
        postgres.close();
        try (Stream<Path> tree = Files.walk(folder)) {
            tree.sorted(Comparator.reverseOrder())
                    .filter(path -> !path.endsWith("server.log"))
                    .forEach(path -> path.toFile().delete());
        }
    }
}
