package org.eeoutbox.capture;

import io.eventuate.common.id.ApplicationIdGenerator;
import io.eventuate.common.id.DatabaseIdGenerator;
import io.eventuate.common.id.IdGenerator;
import io.eventuate.common.jdbc.EventuateCommonJdbcOperations;
import io.eventuate.common.jdbc.EventuateCommonJdbcStatementExecutor;
import io.eventuate.common.jdbc.EventuateJdbcOperationsUtils;
import io.eventuate.common.jdbc.EventuateSchema;
import io.eventuate.common.jdbc.OutboxPartitioningSpec;
import io.eventuate.common.jdbc.sqldialect.EventuateSqlDialect;
import io.eventuate.common.jdbc.sqldialect.MySqlDialect;
import io.eventuate.common.jdbc.sqldialect.PostgresDialect;
import io.eventuate.tram.messaging.common.DefaultChannelMapping;
import io.eventuate.tram.messaging.common.MessageInterceptor;
import io.eventuate.tram.messaging.producer.MessageBuilder;
import io.eventuate.tram.messaging.producer.MessageProducer;
import io.eventuate.tram.messaging.producer.common.MessageProducerImpl;
import io.eventuate.tram.messaging.producer.jdbc.MessageProducerJdbcImpl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Tables;

/** Eventuate Tram's table, in a schema of its own on the outbox's database, and Tram's real producer. */
final class TramOrigin implements Origin {
    final String table;
    private final Tables tables;
    private final String schema = Scratch.name("outbox_eventuate");
    private final String topic = Scratch.name("com.shop.Order");
    private final boolean postgres;
    private final IdGenerator ids;

    TramOrigin(Tables tables, boolean databaseIds) {
        this.tables = tables;
        table = schema + ".message";
        postgres = tables.pool().getJdbcUrl().startsWith("jdbc:postgresql:");
        ids = databaseIds ? new DatabaseIdGenerator(42) : new ApplicationIdGenerator();
        String key = !databaseIds
                ? "id VARCHAR(255) PRIMARY KEY"
                : postgres ? "dbid BIGSERIAL PRIMARY KEY, id TEXT" : "dbid BIGINT AUTO_INCREMENT PRIMARY KEY, id TEXT";
        // Tram has scripts for text and for JSON.
        String text = !postgres ? "LONGTEXT CHARACTER SET utf8mb4" : databaseIds ? "JSON" : "TEXT";
        tables.update("CREATE SCHEMA " + schema);
        tables.update(
                "CREATE TABLE %1$s (%2$s, destination TEXT NOT NULL, headers %3$s NOT NULL, payload %3$s NOT NULL, published SMALLINT DEFAULT 0, message_partition SMALLINT, creation_time BIGINT)"
                        .formatted(table, key, text));
        tables.update("CREATE INDEX message_published_idx ON %s (published, %s)"
                .formatted(table, databaseIds ? "dbid" : "id"));
    }

    MessageProducer producer(Connection transaction) {
        EventuateSqlDialect dialect = postgres ? new PostgresDialect() : new MySqlDialect();
        var operations = new EventuateCommonJdbcOperations(
                new EventuateJdbcOperationsUtils(dialect),
                new EventuateCommonJdbcStatementExecutor(() -> transaction),
                dialect,
                OutboxPartitioningSpec.DEFAULT);
        return new MessageProducerImpl(
                new MessageInterceptor[0],
                new DefaultChannelMapping(Map.of()),
                new MessageProducerJdbcImpl(operations, ids, new EventuateSchema(schema)));
    }

    @Override
    public Map<String, String> settings() {
        return Map.of("from", "tram:" + table, "outbox-id", "42");
    }

    @Override
    public String topic() {
        return topic;
    }

    /** The caller commits. */
    Connection begin(int from, int to) throws SQLException {
        Connection open = tables.begin("SELECT 1");
        MessageProducer producer = producer(open);
        for (int n = from; n <= to; n++) {
            producer.send(
                    topic,
                    MessageBuilder.withPayload("" + n)
                            .withHeader("PARTITION_ID", "" + n % 100)
                            .withHeader("event-type", "OrderPlaced")
                            .build());
        }
        return open;
    }

    @Override
    public void write(int from, int to) throws SQLException {
        try (Connection open = begin(from, to)) {
            open.commit();
        }
    }

    @Override
    public void close() {}
}
