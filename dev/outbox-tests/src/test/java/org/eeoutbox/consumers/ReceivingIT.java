package org.eeoutbox.consumers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ParkedEvent;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.Step;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.Trouble;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Receiving from a real Artemis. Each transport's contract has what is common to all brokers. */
class ReceivingIT extends ConsumerRig {
    private static final Endpoint IN = Endpoint.receiver("t");

    private Broker broker;
    private String url;

    private interface Maker {
        Message make(Session session) throws JMSException;
    }

    @Override
    Database newDatabase() {
        return Postgres.shared().newDatabase();
    }

    @BeforeEach
    void startBroker() throws Exception {
        broker = new Broker(Scratch.folder("artemis"), 0);
        url = broker.start();
    }

    @AfterEach
    void stopBroker() throws Exception {
        stopNodes();
        broker.stop();
    }

    private Outbox receiver(LocalHandlers handlers, String... more) {
        return node(
                handlers,
                Stream.concat(Stream.of("broker.url=" + url, "receive.t.from=queue:in"), Stream.of(more))
                        .toArray(String[]::new));
    }

    private void send(List<Maker> makers) throws JMSException {
        try (var factory = new ActiveMQConnectionFactory(url);
                Connection connection = factory.createConnection()) {
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            MessageProducer producer = session.createProducer(session.createQueue("in"));
            for (Maker maker : makers) {
                producer.send(maker.make(session));
            }
            session.commit();
        }
    }

    private static Maker text(Object body, Object... properties) {
        return session -> {
            Message message = session.createTextMessage(body.toString());
            for (int i = 0; i < properties.length; i += 2) {
                message.setObjectProperty((String) properties[i], properties[i + 1]);
            }
            return message;
        };
    }

    /** Without message groups, so that only the receiver keeps a key's order. */
    private void sendRange(int from, int to) throws JMSException {
        send(IntStream.rangeClosed(from, to)
                .mapToObj(n -> text(n, "cloudEvents_subject", "" + n % 3, "cloudEvents_id", new UUID(0, n).toString()))
                .toList());
    }

    private long onTheQueue() {
        return broker.server().locateQueue("in").getMessageCount();
    }

    @Test
    void neverLostAMessageThatIsNotOursIsTakenAsItIs() throws Exception {
        var seen = new CopyOnWriteArrayList<Envelope>();
        receiver(
                new LocalHandlers(tables.pool()).on("stock", "t", null, (event, connection) -> seen.add(event)),
                "handler.threads=1");
        send(List.of(
                session -> {
                    Message message = text("{\"a\": 1}", "JMSXGroupID", "order-1", "small", (short) 7)
                            .make(session);
                    message.setJMSType("Paid");
                    message.setJMSCorrelationID("c1");
                    return message;
                },
                text(
                        "plain",
                        "cloudEvents_id",
                        "7",
                        "cloudEvents_time",
                        "yesterday",
                        "cloudEvents_traceparent",
                        "nonsense"),
                text("other", "cloudEvents_id", "7"),
                text("nul\0"),
                session -> {
                    MapMessage map = session.createMapMessage();
                    map.setFloat("price", 1.1f);
                    return map;
                },
                session -> {
                    StreamMessage stream = session.createStreamMessage();
                    stream.writeChar('x');
                    return stream;
                },
                Session::createMessage));

        eventually(() -> assertThat(seen).hasSize(7));
        assertThat(seen)
                .map(event -> new String(event.payload().bytes(), UTF_8))
                .containsExactly("{\"a\": 1}", "plain", "other", "nul\0", "{\"price\":1.1}", "[\"x\"]", "");
        assertThat(seen.get(0))
                .extracting(
                        Envelope::type,
                        Envelope::key,
                        Envelope::correlationId,
                        event -> event.headers().get("small"),
                        event -> event.payload().contentType())
                .containsExactly("Paid", "order-1", "c1", 7, Payload.JSON);
        assertThat(seen.get(1).headers()).containsEntry("cloudEvents_id", "7");
    }

    @Test
    void neverLostAMessageThatCannotBeTakenIsParkedWithItsContent() throws Exception {
        receiver(handlers(tables, "stock"));
        send(List.of(
                session -> session.createObjectMessage("kept"),
                text("{", "cloudEvents_datacontenttype", "application/json"),
                text("long key", "cloudEvents_subject", "k".repeat(256))));
        tables.awaitCounts(0, 0, 3);
        List<ParkedEvent> parked = store.parked()
                .list(ParkedFilter.ALL, new Paging(null, 9), Tenants.ALL)
                .items();
        assertThat(parked)
                .map(ParkedEvent::error)
                .zipSatisfy(
                        List.of("ObjectMessage", "not valid JSON", "256 characters"),
                        (error, part) -> assertThat(error).contains(part));
        assertThat(parked)
                .map(one -> new String(
                        store.details()
                                .content(one.id(), null, Tenants.ALL)
                                .orElseThrow()
                                .payload()
                                .bytes(),
                        UTF_8))
                .zipSatisfy(
                        List.of("kept", "{", "long key"),
                        (content, end) -> assertThat(content).endsWith(end));
        eventually(() -> assertThat(onTheQueue()).isZero());
        assertThat(tables.number("SELECT COUNT(*) FROM outbox_log")).isEqualTo(3);

        store.actions().replace(parked.get(2).id(), null, (event, lane) -> event.with(event.payload(), null), ANN);
        expect("stock", "long key");
    }

    @Test
    void neverLostAMessageWithoutATypeIsNotPassedOver() throws Exception {
        receiver(new LocalHandlers(tables.pool()).on("stock", "t", "Paid", LocalHandlers.recording("stock")));
        send(List.of(text(1)));
        tables.awaitCounts(0, 0, 1);
        assertThat(tables.rows("SELECT error FROM outbox_held"))
                .singleElement()
                .asString()
                .contains("has no type");
    }

    @Test
    void aReceivedEventIsNeverSentOnOrShownInTheFeedAndIsErasedAndRemovedLikeAnyOther() throws Exception {
        receiver(handlers(tables, "stock"), "route.t.destination=queue:in");
        tables.publish("t", "k", 1);
        eventually(() -> assertThat(tables.rows("SELECT origin FROM outbox_log ORDER BY log_position"))
                .containsExactly("null", "receiver:t"));
        sendRange(2, 3);
        tables.awaitEffects("stock", 3);
        tables.assertDrainedWithoutBlame();
        assertThat(broker.server().locateQueue("in").getMessagesAdded()).isEqualTo(3);
        assertThat(store.log().read(Scope.ALL, 0, 9, 9999).events()).hasSize(1);
        assertThat(store.details()
                        .detail(new UUID(0, 2), null, Tenants.ALL)
                        .orElseThrow()
                        .receiver())
                .isEqualTo("t");
        assertThat(way(new UUID(0, 2))).containsExactly("consumer stock APPLIED");

        assertThat(Step.all(after -> store.erasures().step(ErasureTarget.ofKeys("2"), after, ANN)))
                .isOne();
        assertThat(tables.rows("SELECT payload FROM outbox_log ORDER BY log_position"))
                .containsExactly("1", "1", "null", "3");
        eventually(() -> {
            store.runRetention(new HistorySettings(Duration.ZERO, null, null, null));
            assertThat(tables.rows("SELECT 1 FROM outbox_log")).isEmpty();
        });
        assertThat(store.log().read(Scope.ALL, 1, 9, 9999).events())
                .as("a reader has missed nothing")
                .isEmpty();
        assertThatThrownBy(() -> store.rewinds().rewindsTo("t", "stock", new LogRange.Position(2)))
                .isInstanceOf(HistoryGone.class);
    }

    @Test
    void neverLostNothingIsAcknowledgedOrHandedBackWhileTheLogRefuses() throws Exception {
        tables.update("ALTER TABLE outbox_log ADD CONSTRAINT refusing CHECK (origin IS NULL)");
        Outbox node = receiver(handlers(tables, "stock"));
        sendRange(1, 5);
        eventually(() -> assertThat(node.status().status(Tenants.ALL).troubles())
                .extracting(Trouble::duty)
                .contains(Duty.RECEIVE));
        long consumer = broker.server()
                .locateQueue("in")
                .getConsumers()
                .iterator()
                .next()
                .sequentialID();
        steadily(Duration.ofSeconds(2), () -> {
            assertThat(onTheQueue()).isEqualTo(5);
            assertThat(broker.server().locateQueue("in").getConsumers())
                    .singleElement()
                    .matches(same -> same.sequentialID() == consumer);
        });
        tables.update("ALTER TABLE outbox_log DROP CONSTRAINT refusing");
        tables.awaitEffects("stock", 5);
        eventually(() -> assertThat(onTheQueue()).isZero());
    }

    @Test
    void appliedInOrderANodeThatHasLostItsDatabaseAndStillHoldsMessagesIsNotOvertaken() throws Exception {
        Proxy link = closeLater(new Proxy(Postgres.shared().port()));
        receiver(
                handlers(closeLater(new Tables(Postgres.shared().through(link, database))), "stock"),
                "relay.send-timeout=1s",
                "relay.lease=3s");
        sendRange(1, 3);
        tables.awaitEffects("stock", 3);
        link.cut();
        sendRange(4, 30);
        receiver(handlers(tables, "stock"));
        eventually(
                () -> assertThat(lane(IN).stalled() || tables.effects("stock").size() == 30)
                        .isTrue());
        sendRange(31, 60);
        tables.awaitEffects("stock", 60);
    }

    @Test
    void receivingWaitsWhileEveryConsumerIsFarBehindAndWhileThereIsNone() throws Exception {
        sendRange(1, 500);
        receiver(handlers(tables), "receive.t.max-ahead=50");
        tables.awaitReceiverStall("t", 1, "No handler takes the topic t");
        stopNodes();

        node(handlers(tables, "mail", "stock"), "relay.enabled=false");
        Stream.of("mail", "stock").forEach(name -> store.lanes().setPaused("t", Endpoint.consumer(name), true, ANN));
        receiver(handlers(tables, "mail", "stock"), "receive.t.max-ahead=50");
        eventually(() -> assertThat(lane(IN).queue())
                .isNotNull()
                .extracting(LaneStatus.Queue::consumers)
                .isEqualTo(1));
        steadily(
                Duration.ofSeconds(1),
                () -> assertThat(lane(STOCK).counts().waiting()).isLessThan(60));
        assertThat(lane(IN).queue().messages()).isGreaterThan(440);

        store.lanes().setPaused("t", STOCK, false, ANN);
        tables.awaitEffects("stock", 500);
    }

    @Test
    void neverLostAMessageThatIsTooLargeStaysWithItsBrokerAndShows() throws Exception {
        receiver(handlers(tables, "stock"));
        send(List.of(text(1), text("x".repeat(17 << 20)), text(2)));
        tables.awaitReceiverStall("t", 1, "over 16 MiB");
        store.lanes().setPaused("t", IN, true, ANN);
        var queue = broker.server().locateQueue("in");
        eventually(() -> assertThat(queue.getConsumerCount()).isZero());
        var large = org.apache.activemq.artemis.core.filter.impl.FilterImpl.createFilter(
                "AMQSize > 1000000 OR _AMQ_LARGE_SIZE > 1000000");
        // The broker puts a session's messages back only after its consumer has gone.
        eventually(() -> assertThat(queue.deleteMatchingReferences(large)).isOne());
        store.lanes().setPaused("t", IN, false, ANN);
        expect("stock", 1, 2);
    }

    @Test
    void trueStatusAReceiverThatNoNodeRunsShows() throws Exception {
        receiver(handlers(tables, "stock"));
        eventually(() -> assertThat(lane(IN).node()).isNotNull());
        stopNodes();
        assertThat(store.backlog().status(Tenants.ALL).troubles()).isEmpty();
        tables.update("UPDATE outbox_receiver SET turned_at = now() - INTERVAL '1 minute'");
        assertThat(store.backlog().status(Tenants.ALL).troubles())
                .extracting(Trouble::duty)
                .containsExactly(Duty.RECEIVE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "jndi"})
    void aJmsTopicKeepsWhatComesWhileTheReceiverIsAway(String way) throws Exception {
        List<String> settings = List.of(
                "broker.url=" + (way.equals("tcp") ? url : "jndi:factory"),
                "receive.t.from=topic:news",
                "route.out.destination=topic:news");
        Function<List<String>, Outbox> start = given -> LocalNode.of(
                handlers(tables, "stock"), Map.of(), () -> closeLater(new ActiveMQConnectionFactory(url)), given);
        closeLater(LocalNode.tick(closeLater(start.apply(settings))));
        eventually(() -> assertThat(lane(IN).queue()).isNotNull());
        store.lanes().setPaused("t", IN, true, ANN);
        eventually(() -> assertThat(broker.server().locateQueue("outbox_test_t").getConsumerCount())
                .isZero());
        tables.publishRange("out", 1, 20, 3);
        tables.assertDrainedWithoutBlame();
        store.lanes().setPaused("t", IN, false, ANN);
        tables.awaitEffects("stock", 20);
    }

    @Test
    void appliedInOrderNothingIsTakenBesideAConsumerThatHoldsEarlierMessages() throws Exception {
        sendRange(1, 3);
        try (var factory = new ActiveMQConnectionFactory(url);
                var frozen = factory.createContext(Session.SESSION_TRANSACTED)) {
            assertThat(frozen.createConsumer(frozen.createQueue("in")).receive(10_000))
                    .isNotNull();
            receiver(handlers(tables, "stock"));
            sendRange(4, 30);
            tables.awaitReceiverStall("t", 1, "has another consumer");
        }
        tables.awaitEffects("stock", 30);
    }

    @Test
    void aNodeWhoseLaneWasTakenOverStoresNothingMore() throws Exception {
        receiver(handlers(tables, "stock"));
        sendRange(1, 3);
        tables.awaitEffects("stock", 3);
        String takeOver = "UPDATE outbox_receiver SET token = ?, lease_until = now() + ?::interval";
        tables.update(takeOver, UUID.randomUUID(), "1 hour");
        sendRange(4, 6);
        steadily(Duration.ofSeconds(1), () -> assertThat(onTheQueue()).isGreaterThanOrEqualTo(3));
        tables.update(takeOver, UUID.randomUUID(), "0");
        tables.awaitEffects("stock", 6);
    }
}
