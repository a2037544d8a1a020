package org.eeoutbox.bench.peer;

import com.zaxxer.hikari.HikariDataSource;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.connect.source.SourceRecord;
import org.eeoutbox.bench.Contender;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Event;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's embedded engine with its outbox router. Each batch goes in one JMS transaction, offsets are kept in a file, and a
 * row is deleted in the transaction that inserts it.
 */
public final class Debezium implements Contender {
    private static final String INSERT = "INSERT INTO outboxevent VALUES (?, 'events', ?, 'OrderPlaced', ?)";
    private static final String DELETE = "DELETE FROM outboxevent WHERE id = ?";

    private final Env env;
    private final Env.Sender sender;
    private volatile CountDownLatch brokerIsBack = new CountDownLatch(0);
    private @Nullable DebeziumEngine<?> engine;
    private @Nullable Tuning tuning;
    private long walSender;

    private record Tuning(int pollMillis, int batch) {}

    public Debezium(Env env) throws SQLException {
        this.env = env;
        sender = env.transactedSender();
        env.execute("""
                CREATE TABLE outboxevent (id uuid PRIMARY KEY, aggregatetype varchar(255) NOT NULL,
                    aggregateid varchar(255) NOT NULL, type varchar(255) NOT NULL, payload text);
                CREATE PUBLICATION dbz_publication FOR TABLE outboxevent WITH (publish = 'insert')""");
        // The table always looks empty, so a delete would scan all of its dead rows.
        env.execute("ALTER SYSTEM SET enable_seqscan = off");
        env.execute("SELECT pg_reload_conf()");
    }

    @Override
    public void tuneFor(String workload) throws Exception {
        // The best of polls from 1 to 50 ms, and of batches from 512 to 8,192.
        var best = switch (workload) {
            case "latency" -> new Tuning(1, 2048);
            case "live" -> new Tuning(20, 8192);
            default -> new Tuning(5, 2048);
        };
        if (!best.equals(tuning)) {
            restart(best);
        }
    }

    private void restart(Tuning wanted) throws Exception {
        if (engine != null) {
            startRelay();
            engine.close();
            awaitWalSenders(0);
        }
        engine = DebeziumEngine.create(Connect.class)
                .using(settings(wanted))
                .notifying(this::send)
                .build();
        new Thread(engine, "engine").start();
        tuning = wanted;
        awaitWalSenders(1);
        walSender = env.number("SELECT pid FROM pg_stat_replication");
        stopRelay();
    }

    private void awaitWalSenders(int count) throws SQLException, InterruptedException {
        for (int tries = 0;
                env.number("SELECT COUNT(*) FROM pg_stat_replication WHERE state = 'streaming'") != count;
                tries++) {
            if (tries == 600) {
                throw new IllegalStateException("Debezium's engine does not start or stop");
            }
            Thread.sleep(100);
        }
        Thread.sleep(500);
    }

    private Properties settings(Tuning wanted) {
        URI database =
                URI.create(((HikariDataSource) env.dataSource()).getJdbcUrl().substring("jdbc:".length()));
        var settings = new Properties();
        settings.put("name", "bench");
        settings.put("topic.prefix", "bench");
        settings.put("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
        settings.put("database.hostname", database.getHost());
        settings.put("database.port", String.valueOf(database.getPort()));
        settings.put("database.user", "postgres");
        settings.put("database.dbname", "bench");
        settings.put("plugin.name", "pgoutput");
        settings.put("publication.autocreate.mode", "disabled");
        settings.put("snapshot.mode", "no_data");
        settings.put("table.include.list", "public.outboxevent");
        settings.put(
                "offset.storage.file.filename",
                Path.of(System.getProperty("bench.folder"), "offsets").toString());
        settings.put("offset.flush.interval.ms", "1000");
        settings.put("poll.interval.ms", String.valueOf(wanted.pollMillis()));
        settings.put("max.batch.size", String.valueOf(wanted.batch()));
        settings.put("max.queue.size", String.valueOf(4 * wanted.batch()));
        settings.put("transforms", "outbox");
        settings.put("transforms.outbox.type", "io.debezium.transforms.outbox.EventRouter");
        return settings;
    }

    private void send(
            List<ChangeEvent<SourceRecord, SourceRecord>> batch,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        if (batch.isEmpty()) {
            return;
        }
        brokerIsBack.await();
        for (ChangeEvent<SourceRecord, SourceRecord> change : batch) {
            SourceRecord event = change.value();
            sender.sendInEnvelope(
                    (String) event.headers().lastWithName("id").value(), (String) event.key(), (String) event.value());
        }
        try {
            sender.commit();
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
        committer.markProcessed(batch.get(batch.size() - 1));
        committer.markBatchFinished();
    }

    @Override
    public void publish(Event event) throws SQLException {
        try (Connection connection = env.dataSource().getConnection()) {
            connection.setAutoCommit(false);
            Env.insertOrder(connection, event);
            commit(connection, List.of(event));
        }
    }

    @Override
    public void publishAll(List<Event> events) throws SQLException {
        try (Connection connection = env.dataSource().getConnection()) {
            connection.setAutoCommit(false);
            commit(connection, events);
        }
    }

    private static void commit(Connection connection, List<Event> events) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(INSERT);
                PreparedStatement delete = connection.prepareStatement(DELETE)) {
            for (Event event : events) {
                UUID id = UUID.randomUUID();
                insert.setObject(1, id);
                insert.setString(2, event.key());
                insert.setString(3, event.json());
                insert.addBatch();
                delete.setObject(1, id);
                delete.addBatch();
            }
            insert.executeBatch();
            delete.executeBatch();
            connection.commit();
        }
    }

    /** The engine reads on until its queue is full. */
    @Override
    public void withoutBroker() throws Exception {
        brokerIsBack = new CountDownLatch(1);
        signal("-CONT");
    }

    @Override
    public void startRelay() throws Exception {
        brokerIsBack.countDown();
        signal("-CONT");
    }

    /** Stops the database's WAL sender and not the engine, whose seconds to start are therefore not timed. */
    @Override
    public void stopRelay() throws Exception {
        signal("-STOP");
    }

    private void signal(String name) throws IOException, InterruptedException {
        new ProcessBuilder("kill", name, String.valueOf(walSender)).start().waitFor();
    }
}
