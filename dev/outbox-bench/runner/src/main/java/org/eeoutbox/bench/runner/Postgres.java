package org.eeoutbox.bench.runner;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.eeoutbox.launcher.Database;

/** One contender's own PostgreSQL, so that none reads or syncs another's write-ahead log. */
final class Postgres implements Closeable {
    private final EmbeddedPostgres server;
    private final String pid;

    Postgres(Path folder, String walLevel) throws IOException, SQLException {
        server = EmbeddedPostgres.builder()
                .setDataDirectory(folder)
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("fsync", "on")
                .setServerConfig("synchronous_commit", "on")
                .setServerConfig("wal_level", walLevel)
                .setServerConfig("wal_sender_timeout", "0")
                .setServerConfig("shared_buffers", "512MB")
                .setServerConfig("max_wal_size", "4GB")
                .setServerConfig("shared_preload_libraries", "pg_stat_statements")
                .start();
        pid = Files.readAllLines(folder.resolve("postmaster.pid")).get(0);
        try (Connection connection = server.getPostgresDatabase().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE bench ENCODING 'UTF8' TEMPLATE template0");
        }
        sql("CREATE EXTENSION pg_stat_statements");
        setAutovacuum(false);
    }

    String pid() {
        return pid;
    }

    int port() {
        return server.getPort();
    }

    Database database() {
        return at(port());
    }

    static Database at(int port) {
        return new Database("jdbc:postgresql://127.0.0.1:" + port + "/bench", "postgres", "postgres");
    }

    void setAutovacuum(boolean on) throws SQLException {
        sql("ALTER SYSTEM SET autovacuum = " + on);
        sql("SELECT pg_reload_conf()");
    }

    /** Returns the first column of each row, if there are rows. */
    List<String> sql(String sql) throws SQLException {
        try (Connection connection = server.getDatabase("postgres", "bench").getConnection();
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
        server.close();
    }
}
