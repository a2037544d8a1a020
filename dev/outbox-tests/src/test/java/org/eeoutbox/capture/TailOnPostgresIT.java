package org.eeoutbox.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eeoutbox.Envelope;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.transports.KafkaBroker;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

@Tag("slow")
class TailOnPostgresIT extends TailContract<TableOrigin> {
    /** Its own, since a slot holds back the whole server. */
    private final Postgres server = new Postgres();

    @AfterAll
    void stop() throws IOException {
        server.close();
    }

    @Override
    DatabaseServer logServer() {
        return Postgres.shared();
    }

    @Override
    TableOrigin newOrigin() {
        return new TableOrigin(server);
    }

    /** Many of these rows share one position in the WAL. */
    @Override
    void writeInBulk(int from, int to) throws Exception {
        String rows = IntStream.rangeClosed(from, to)
                .mapToObj(n -> id() + "," + origin.aggregateType() + "," + n % 100 + ",OrderPlaced," + n + "\n")
                .collect(Collectors.joining());
        try (Connection connection = origin.tables.pool().getConnection()) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyIn(
                            "COPY outboxevent (id, aggregatetype, aggregateid, type, payload) FROM STDIN CSV",
                            new StringReader(rows));
        }
    }

    @Test
    void theSameRowsGiveTheSameRecordsWithTheJsonConverterAndItsSchemas() throws Exception {
        assertTheSameRecords(
                "key.converter=" + JSON,
                "value.converter=" + JSON,
                "transforms.outbox.table.fields.additional.placement=timestamp:envelope:at");
    }

    @Test
    void theSameRowsGiveTheSameRecordsWithThePayloadExpanded() throws Exception {
        assertTheSameRecords(
                "value.converter=" + JSON,
                "value.converter.schemas.enable=false",
                "transforms.outbox.table.expand.json.payload=true",
                "transforms.outbox.route.tombstone.on.empty.payload=true");
    }

    @Test
    void aStepBeforeTheRouterSeesWhereTheChangeCameFrom() throws Exception {
        start(file(connector(
                "transforms=origin,outbox",
                "transforms.origin.type=org.apache.kafka.connect.transforms.HeaderFrom$Value",
                "transforms.origin.fields=source",
                "transforms.origin.headers=origin",
                "transforms.origin.operation=copy")));
        origin.write(1, 1);
        awaitLogged(1);
        assertThat(log.rows("SELECT headers FROM outbox_log"))
                .singleElement()
                .asString()
                .contains("outboxevent", "sequence");
    }

    @Test
    void aRouteGivesTheFormatAndACapturedEventIsOtherwiseACloudEventInItsTrace() throws Exception {
        KafkaBroker kafka = Kafka.shared();
        for (String topic : List.of("outbox.event.Plain", "outbox.event.Kept", "published", "orders")) {
            kafka.create(topic);
        }
        origin.tables.update(
                "ALTER TABLE outboxevent ALTER id TYPE UUID USING id::uuid, ALTER payload TYPE BYTEA USING NULL");
        start(kafka, "route.outbox.event.Kept.format= Debezium", "route.published.format=debezium");
        UUID id = UUID.randomUUID();
        String insert =
                "INSERT INTO outboxevent (id, aggregatetype, aggregateid, type, payload, tracingspancontext) VALUES (?, ?, 'k', 'OrderPlaced', ?, ?)";
        origin.tables.update(insert, UUID.randomUUID(), "Not a topic", new byte[0], null);
        origin.tables.update(
                insert, id, "Plain", new byte[] {0, -1}, "#Fri Jan 01 2027\ntraceparent=" + TableOrigin.TRACE + "\n");
        origin.tables.update("DELETE FROM outboxevent");
        origin.tables.update(insert, id, "Kept", "{}".getBytes(UTF_8), null);
        log.update(
                "INSERT INTO outbox_pending (event_id, topic, event_type, event_key, payload) VALUES (?, 'published', 'T', 'k', '1')",
                id.toString());

        eventually(() -> assertThat(kafka.read("outbox.event.Plain"))
                .singleElement()
                .satisfies(event -> {
                    assertThat(event)
                            .extracting(Envelope::id, Envelope::type, Envelope::key, Envelope::traceparent)
                            .containsExactly(id, "OrderPlaced", "k", TableOrigin.TRACE);
                    assertThat(event.payload().bytes()).containsExactly(0, -1);
                }));
        eventually(() -> assertThat(describe(kafka, "outbox.event.Kept"))
                .containsExactly("outbox.event.Kept key=k {id=" + id + "} body={}"));
        eventually(() ->
                assertThat(describe(kafka, "published")).containsExactly("published key=k {id=" + id + "} body=1"));
        log.awaitCounts(0, 0, 1);
        assertThat(log.rows("SELECT error FROM outbox_attempt"))
                .singleElement()
                .asString()
                .contains("\"outbox.event.Not a topic\" is not valid", "replace it without");
    }

    @Test
    void anIdleSlotLetsGoOfTheWalAndAPausedOneShowsItsLag() throws Exception {
        start();
        origin.write(1, 1);
        awaitLogged(1);
        setPaused(true);
        eventually(() -> assertThat(origin.tables.rows("SELECT 1 FROM pg_replication_slots WHERE active"))
                .isEmpty());
        origin.tables.update("CREATE TABLE other AS SELECT md5(n::text) FROM generate_series(1, 400000) n");
        eventually(() -> assertThat(status().lagBytes()).isGreaterThan(20_000_000L));

        setPaused(false);
        eventually(() -> {
            // The server frees a slot's WAL only up to a checkpoint or the like, and only while it writes on.
            origin.tables.update("INSERT INTO other SELECT md5(n::text) FROM generate_series(1, 300) n; CHECKPOINT");
            assertThat(origin.tables.number("SELECT pg_current_wal_lsn() - restart_lsn FROM pg_replication_slots"))
                    .isLessThan(15_000_000L);
        });
        expectRange(1);
    }

    @Test
    void trueStatusASlotThatWasMadeAnewOrAPublicationWithoutTheTableIsReported() throws Exception {
        start();
        String name = origin.tables.rows("SELECT pubname FROM pg_publication").get(0);
        origin.tables.update("ALTER PUBLICATION " + name + " DROP TABLE outboxevent");
        log.awaitReceiverStall(CAPTURE, 1, "does not publish the inserts of public.outboxevent");
        origin.dropHistory();
        origin.write(1, 1);
        origin.tables.update("ALTER PUBLICATION " + name + " ADD TABLE outboxevent");
        origin.tables.rows("SELECT pg_create_logical_replication_slot(?::name, 'pgoutput')", name);
        log.awaitReceiverStall(CAPTURE, 1, "lost its place: the replication slot " + name + " is ahead");
    }

    @Test
    void neverLostWhenTheSourceIsKilled() throws Exception {
        start();
        origin.write(1, 100);
        awaitLogged(100);
        server.kill();
        log.awaitReceiverStall(CAPTURE, 1, ".");
        server.start();
        eventually(() -> assertThat(status().stall()).isNull());
        origin.tables.pool().getHikariPoolMXBean().softEvictConnections();
        expectRange(100);
    }

    @Test
    void aMissingRightIsNamedAtStartAndNoMoreAreNeeded() throws Exception {
        String user = Scratch.name("reader");
        origin.tables.update("CREATE ROLE " + user + " LOGIN");
        String[] login = {"capture.orders.user=" + user, "capture.orders.from=Debezium: Public.OutboxEvent"};
        assertThatThrownBy(() -> start("capture.orders.from=debezium:public.nothing"))
                .hasMessageContaining("no table public.nothing");
        assertThatThrownBy(() -> start("capture.orders.user=nobody", "capture.orders.password=hush"))
                .hasMessageContaining("cannot log in")
                .hasMessageNotContaining("hush");
        assertThatThrownBy(() -> start(login)).hasMessageContaining("ALTER ROLE " + user + " REPLICATION");
        origin.tables.update("ALTER ROLE " + user + " REPLICATION");
        String advice = assertThatThrownBy(() -> start(login))
                .hasMessageContaining("table's owner")
                .actual()
                .getMessage();
        assertThat(origin.tables.rows("SELECT 1 FROM pg_replication_slots")).isEmpty();
        origin.tables.update(advice.replaceFirst(".*run: (.*?\\)).*", "$1"));
        start(login);
        expectRange(0);
    }

    @Test
    void aConnectorThatCouldNotBeStoodInForIsRefused() {
        Map.of(
                        "table.include.list=public.outboxevent,public.orders",
                        "pass over the changes of the others",
                        "value.converter=io.confluent.connect.avro.AvroConverter",
                        "Only the converters",
                        "transforms.outbox.table.fields.additional.placement=attempt:partition",
                        "partition from a column",
                        "transforms.outbox.type=org.apache.kafka.connect.transforms.Filter",
                        "without Debezium's outbox router",
                        "database.sslpassword=${file:/secrets:tls}",
                        "placeholder")
                .forEach((setting, error) -> assertThatThrownBy(() -> start(file(connector(setting))))
                        .hasMessageContaining(error));
    }

    @ParameterizedTest
    @ValueSource(strings = {"VARCHAR(8000)", "JSONB"})
    void theSameRowsGiveTheSameRecordsFromATableAsQuarkusWritesIt(String payloadType) throws Exception {
        KafkaBroker kafka = Kafka.shared();
        kafka.create(origin.topic());
        origin.tables.update("""
                DROP TABLE outboxevent;
                CREATE TABLE OutboxEvent (id UUID PRIMARY KEY, aggregatetype VARCHAR(255) NOT NULL, aggregateid VARCHAR(255) NOT NULL,
                    type VARCHAR(255) NOT NULL, timestamp TIMESTAMP(6) WITH TIME ZONE NOT NULL, payload %s, tracingspancontext VARCHAR(256))""".formatted(payloadType));
        Map<String, String> connector = connector();
        Theirs theirs = closeLater(new Theirs(connector));
        connector.replace("slot.name", Scratch.name("ours"));
        start(kafka, file(connector), "capture.orders.format=debezium");

        origin.tables
                .begin("""
                INSERT INTO OutboxEvent VALUES (gen_random_uuid(), '%s', '7', 'OrderCreated', now(), '{"id":7,"a":[1.50]}', 'traceparent=%s');
                DELETE FROM OutboxEvent; COMMIT""".formatted(origin.aggregateType(), TableOrigin.TRACE))
                .close();
        eventually(() -> assertThat(theirs.records).hasSize(1));
        // Kafka Connect adds this header only with its tracing interceptor.
        String traced = theirs.records.get(0).replace("} body=", ", traceparent=" + TableOrigin.TRACE + "} body=");
        eventually(() -> assertThat(describe(kafka, origin.topic())).containsExactly(traced));
    }
}
