package org.eeoutbox.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.eeoutbox.launcher.Database;

/** A real PostgreSQL on loopback, with durable commits. */
public final class Postgres implements DatabaseServer, AutoCloseable {
    private static final Shared<Postgres> SHARED = new Shared<>(Postgres::new, Postgres::close);

    private final Path folder = Scratch.folder("postgres");
    private final int port = Scratch.port();
    private EmbeddedPostgres server;

    public Postgres() {
        start();
    }

    /** One server for all tests that do not kill it. */
    public static Postgres shared() {
        return SHARED.get();
    }

    public void start() {
        try {
            server = EmbeddedPostgres.builder()
                    .setDataDirectory(folder)
                    .setCleanDataDirectory(false)
                    .setPort(port)
                    .setPGStartupWait(Duration.ofMinutes(2))
                    .setServerConfig("listen_addresses", "127.0.0.1")
                    .setServerConfig("synchronous_commit", "on")
                    .setServerConfig("fsync", "on")
                    .setServerConfig("max_prepared_transactions", "50")
                    .setServerConfig("wal_level", "logical")
                    .setServerConfig("timezone", "America/Los_Angeles")
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Kills the server and all of its backends. */
    public void kill() throws IOException {
        long pid = Long.parseLong(
                Files.readAllLines(folder.resolve("postmaster.pid")).get(0));
        ProcessHandle postmaster = ProcessHandle.of(pid).orElseThrow();
        List<ProcessHandle> all =
                Stream.concat(Stream.of(postmaster), postmaster.descendants()).toList();
        all.forEach(ProcessHandle::destroyForcibly);
        eventually(() -> assertThat(all).noneMatch(ProcessHandle::isAlive));
        server.close();
    }

    /** Returns a copy of its files, made while it is stopped. */
    public Path snapshot() throws IOException {
        Path snapshot = Scratch.folder("snapshot");
        server.close();
        FileUtils.copyDirectory(folder.toFile(), snapshot.toFile());
        start();
        return snapshot;
    }

    public void goBackTo(Path snapshot) throws IOException {
        server.close();
        FileUtils.cleanDirectory(folder.toFile());
        FileUtils.copyDirectory(snapshot.toFile(), folder.toFile());
        start();
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public Database newDatabase() {
        return newDatabase("ENCODING 'UTF8'");
    }

    public Database newDatabase(String options) {
        String name = Scratch.name("db");
        run("CREATE DATABASE " + name + " " + options + " TEMPLATE template0");
        Leftovers.later(() -> {
            if (Files.exists(folder.resolve("postmaster.pid"))) {
                run("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)");
            }
        });
        return new Database("jdbc:postgresql://127.0.0.1:" + port + "/" + name, "postgres", "postgres");
    }

    private void run(String sql) {
        try (Connection connection = server.getPostgresDatabase().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
