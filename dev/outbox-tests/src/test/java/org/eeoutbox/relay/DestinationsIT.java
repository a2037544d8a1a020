package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Factories;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Destinations that accept a message and do not keep it, and queues whose consumers cannot take every message. */
class DestinationsIT extends RelayRig {
    private static final Map<String, UnaryOperator<QueueConfiguration>> FLAWS = Map.of(
            "is disabled", queue -> queue.setEnabled(false),
            "is not durable", queue -> queue.setDurable(false),
            "is purged whenever it has no consumer", queue -> queue.setPurgeOnNoConsumers(true),
            "is a ring", queue -> queue.setRingSize(3L),
            "keeps only the last message", queue -> queue.setLastValueKey("cloudEvents_subject"),
            "has a filter", queue -> queue.setFilterString("region = 'eu'"));

    private TestNode nodeOn(String way, String... settings) {
        if (way.equals("pooled")) {
            serversFactory = Factories::withoutTransactions;
        }
        return node(Stream.concat(
                        Stream.of(way.equals("url") ? "relay.enabled=true" : "broker.url=jndi:x"), Stream.of(settings))
                .toArray(String[]::new));
    }

    private static QueueConfiguration queue(String name) {
        return QueueConfiguration.of(name).setRoutingType(RoutingType.ANYCAST);
    }

    private void assertNothingCountsAsSent() {
        assertThat(tables.number("SELECT SUM(sent + cursor_position) FROM outbox_lane"))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"url", "jndi", "pooled"})
    void neverLostAQueueThatWillNotKeepAMessageStallsItsTopicUntilItIsMended(String way) throws Exception {
        var topics = new HashMap<String, String>();
        for (var flaw : FLAWS.entrySet()) {
            String topic = Scratch.name("t");
            topics.put(topic, flaw.getKey());
            artemis().createQueue(flaw.getValue().apply(queue(topic)));
            tables.publishRange(topic, 1, 10, 2);
        }
        nodeOn(way);

        topics.forEach((topic, flaw) -> tables.awaitStall(topic, 1, flaw + ".*may-drop=true"));
        assertNothingCountsAsSent();

        for (String topic : topics.keySet()) {
            artemis().destroyQueue(SimpleString.of(topic), null, false, true);
        }
        tables.assertDrainedWithoutBlame();
        topics.keySet().forEach(topic -> receive(topic).expectRange(10));
    }

    @ParameterizedTest
    @ValueSource(strings = {"url", "jndi", "pooled"})
    void neverLostAQueueThatIsDisabledBetweenTwoBatchesLosesNothing(String way) throws Exception {
        nodeOn(way, "stall.max-delay=10s");
        tables.publish("t", "k", 1);
        tables.assertDrainedWithoutBlame();

        artemis().updateQueue(queue("t").setEnabled(false));
        tables.publish("t", "k", 2);
        tables.awaitStall("t", 1, "is disabled");
        artemis().updateQueue(queue("t").setEnabled(true));
        store.lanes().retry("t", null, ANN);

        receive("t").expect(1, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"url", "jndi"})
    void neverLostAJmsTopicWaitsForItsFirstSubscriptionUnlessItsRouteMayDrop(String way) throws Exception {
        tables.publish("t", "k", 1);
        tables.publish("ticker", "k", 2);
        nodeOn(
                way,
                "route.t.destination=topic:news",
                "route.ticker.destination=topic:prices",
                "route.ticker.may-drop=true");

        tables.awaitStall("t", 1, "has no subscription");
        tables.awaitCounts(1, 0, 0);
        artemis().createQueue(QueueConfiguration.of("reader").setAddress("news").setRoutingType(RoutingType.MULTICAST));

        tables.assertDrainedWithoutBlame();
        receive("news::reader").expect(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"url", "jndi", "pooled"})
    void neverLostAnAddressThatDropsWhenItIsFullStallsItsTopic(String way) {
        artemis()
                .getAddressSettingsRepository()
                .addMatch(
                        "t",
                        new AddressSettings()
                                .setMaxSizeBytes(1000)
                                .setAddressFullMessagePolicy(AddressFullMessagePolicy.DROP));
        tables.publishRange("t", 1, 100, 5);
        nodeOn(way);

        tables.awaitStall("t", 1, "address-full-policy DROP");
        assertNothingCountsAsSent();

        artemis().getAddressSettingsRepository().removeMatch("t");
        receive("t").expectRange(100);
    }

    @Test
    void neverLostAMessageThatAPluginRefusesBehindAServersFactoryIsParked() {
        publishOneThatIsRefused();
        nodeOn("jndi");

        tables.awaitCounts(0, 0, 1);
        receive("t").expect(1, 3);
    }

    /** Without a transaction, the relay cannot try a harmless message to learn whether the event is to blame. */
    @Test
    void neverLostAMessageThatAPluginRefusesBehindAPoolStallsItsTopic() {
        publishOneThatIsRefused();
        nodeOn("pooled");

        tables.awaitStall("t", 1, "refused by policy");
        refusedKeys.clear();
        receive("t").expectRange(3);
    }

    private void publishOneThatIsRefused() {
        refusedKeys.add("bad");
        tables.publish("t", "a", 1);
        tables.publish("t", "bad", 2);
        tables.publish("t", "b", 3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"url", "jndi"})
    void consumersWithDifferentSelectorsGetAllEventsByDefaultAndTheSplitOutlastsThem(String way) throws Exception {
        Receiver europe = closeLater(new Receiver(brokerUrl(), "t", "JMSType = 'T0' AND region = 0"));
        Receiver rest = closeLater(new Receiver(brokerUrl(), "t", "JMSType = 'T1' OR region > 0"));
        String publish = """
                INSERT INTO outbox_pending (topic, event_type, event_key, headers, payload)
                SELECT 't', 'T' || n % 2, n % 25, json_build_object('region', n % 3), n FROM generate_series(?, ?) n""";
        tables.update(publish, 1, 2100);
        TestNode first = nodeOn(way);
        europe.await(350);
        rest.await(1750);
        first.outbox().close();
        europe.close();
        rest.close();

        tables.update(publish, 2101, 4200);
        nodeOn(way);
        tables.assertDrainedWithoutBlame();
        Receiver laterEurope = closeLater(new Receiver(brokerUrl(), "t", "JMSType = 'T0' AND region = 0"));
        Receiver laterRest = closeLater(new Receiver(brokerUrl(), "t", "JMSType = 'T1' OR region > 0"));

        assertThat(laterEurope.await(350)).extracting(Envelope::id).doesNotHaveDuplicates();
        assertThat(laterRest.await(1750)).extracting(Envelope::id).doesNotHaveDuplicates();
    }

    @Test
    void trueStatusAQueueThatHasConsumersAndIsNotDrainingShows() throws Exception {
        Receiver picky = closeLater(new Receiver(brokerUrl(), "t", "JMSType = 'Other'"));
        tables.publishRange("t", 1, 5, 5);
        Outbox outbox = node().outbox();

        eventually(() -> assertThat(outbox.status().status(Tenants.ALL).troubles())
                .singleElement()
                .satisfies(trouble -> {
                    assertThat(trouble.duty()).isEqualTo(Duty.DESTINATION);
                    assertThat(trouble.reason()).contains("has consumers, and is not draining");
                }));

        picky.close();
        receive("t").expectRange(5);
        eventually(
                () -> assertThat(outbox.status().status(Tenants.ALL).troubles()).isEmpty());
    }

    @Test
    void orderedByKeyWhenASecondConsumerJoinsABusyQueueAndSharesTheWork() throws Exception {
        tables.publishRange("t", 1, 1500, 20);
        node();
        tables.assertDrainedWithoutBlame();
        List<Envelope> done = Collections.synchronizedList(new ArrayList<>());

        work(done);
        eventually(() -> assertThat(done.size()).isGreaterThan(100));
        AtomicInteger second = work(done);

        eventually(() -> assertThat(done.size()).isEqualTo(1500));
        assertThat(second).hasPositiveValue();
        Receiver.assertRange(done, 1500);
    }

    private AtomicInteger work(List<Envelope> done) throws JMSException {
        var count = new AtomicInteger();
        Connection connection =
                closeLater(closeLater(new ActiveMQConnectionFactory(brokerUrl() + "?consumerWindowSize=20000"))
                        .createConnection());
        Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
        session.createConsumer(session.createQueue("t")).setMessageListener(message -> {
            LockSupport.parkNanos(1_000_000);
            count.incrementAndGet();
            done.add(Envelope.of(message));
        });
        connection.start();
        return count;
    }
}
