package org.eeoutbox.transports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import com.rabbitmq.client.GetResponse;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.eeoutbox.Envelope;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RabbitIT extends TransportContract<RabbitBroker> {
    @Override
    RabbitBroker newBroker() throws Exception {
        return new RabbitBroker();
    }

    @Test
    void twoUrlsOfOneBrokerAreNoConflict() throws Exception {
        assertAnotherUrlOfTheBrokerIsNoMove();
    }

    @Test
    void orderedByKeyThroughAQueueThatKeepsFillingUp() throws Exception {
        String small = Scratch.name("small");
        broker.onChannel(channel -> channel.queueDeclare(
                small, true, false, false, Map.of("x-max-length", 25, "x-overflow", "reject-publish")));
        tables.publishRange(small, 1, 80, 10);
        node();
        tables.awaitStall(small, 1, "queue is full");
        var events = new ArrayList<Envelope>();
        broker.onChannel(channel -> {
            eventually(() -> {
                GetResponse next = channel.basicGet(small, true);
                if (next != null) {
                    events.add(RabbitBroker.envelope(next.getProps(), next.getBody()));
                }
                assertThat(Receiver.firsts(events).size()).isEqualTo(80);
            });
            return null;
        });
        Receiver.assertRange(events, 80);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void patientWhileRabbitMqBlocksPublishersAndOpensNoMoreConnections() throws Exception {
        broker.control("set_vm_memory_high_watermark", "0");
        try {
            tables.publishRange(topic, 1, 50, 5);
            node();
            tables.awaitStall(topic, 1, "blocks publishers: low on memory");
            int connections = broker.link().attempts();
            tables.awaitStall(topic, 3, "blocks publishers");
            assertThat(broker.link().attempts()).isEqualTo(connections);
        } finally {
            broker.control("set_vm_memory_high_watermark", "0.4");
        }
        tables.assertDrainedWithoutBlame();
        Receiver.assertRange(broker.read(topic), 50);
    }

    @Test
    void neverLostAMessageThatAnExchangeCannotRouteIsNotCountedAsSent() throws Exception {
        tables.publishRange("orders", 1, 10, 2);
        node("route.orders.destination=topic:events");
        tables.awaitStall("orders", 1, "no exchange 'events'");
        broker.onChannel(channel -> channel.exchangeDeclare("events", "topic", true));
        tables.awaitStall("orders", 1, "no queue bound for the type Test");
        assertThat(tables.number("SELECT sent FROM outbox_lane WHERE topic = 'orders'"))
                .isZero();
        broker.onChannel(channel -> channel.queueBind(topic, "events", "Test"));
        tables.assertDrainedWithoutBlame();
        Receiver.assertRange(broker.read(topic), 10);
    }

    @Test
    void atLeastOnceEventsAfterAnUnroutableOneAreRepeatedOnceAndNotAtEachAttempt() throws Exception {
        broker.onChannel(channel -> channel.queueBind(topic, "amq.direct", "Test"));
        tables.update("INSERT INTO outbox_pending (topic, event_type, payload) VALUES ('orders', 'Unbound', '1')");
        tables.publishRange("orders", 2, 20, 100);
        node("route.orders.destination=topic:amq.direct");
        tables.awaitStall("orders", 3, "the type Unbound");
        broker.onChannel(channel -> channel.queueBind(topic, "amq.direct", "Unbound"));
        tables.assertDrainedWithoutBlame();
        assertThat(broker.read(topic).size()).isEqualTo(20 + 19);
    }

    @Test
    void containedATypeThatTheProtocolCannotCarryIsParked() throws Exception {
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, payload) VALUES (?, ?, '0')", topic, "支".repeat(100));
        tables.publishRange(topic, 1, 5, 5);
        node("retry.attempts=1");
        tables.awaitCounts(0, 0, 1);
        Receiver.assertRange(broker.read(topic), 5);
    }

    @Test
    void tlsNeedsATrustedCertificateForThatHostAndALoginMayBeInTheUrl() throws Exception {
        tables.publish(topic, "k", 1);
        String url = "broker.url=AMQPS://relay:%s@%s:" + broker.tlsPort + "/";
        SSLContext before = SSLContext.getDefault();
        try {
            stallsWith(url.formatted("x", "localhost"), "PKIX");
            SSLContext.setDefault(Certificates.trusting(broker.folder.resolve("cert.pem")));
            stallsWith(url.formatted("x", "127.0.0.1"), "subject alternative names");
            stallsWith(url.formatted("x", "localhost"), "ACCESS_REFUSED");
            node(
                    url.formatted(URLEncoder.encode(RabbitBroker.PASSWORD, UTF_8), "localhost"),
                    "broker.user=",
                    "broker.password=");
            tables.assertDrainedWithoutBlame();
        } finally {
            SSLContext.setDefault(before);
        }
    }

    private void stallsWith(String url, String reason) throws Exception {
        node(url, "broker.user=", "broker.password=");
        tables.awaitStall(topic, 1, reason);
        stopNodes();
    }

    @Test
    void neverLostAQueueThatWillNotKeepAMessageStallsItsTopicAndAskingChangesNothing() throws Exception {
        broker.onChannel(channel -> {
            channel.queueDeclare("transient", false, false, false, Map.of());
            channel.queueDeclare("deleted", true, false, true, Map.of());
            channel.queueDeclare("expires", true, false, false, Map.of("x-expires", 600_000));
            channel.queueDeclare("ring", true, false, false, Map.of("x-max-length", 3));
            channel.queueDeclare(
                    "quorum-ring", true, false, false, Map.of("x-queue-type", "quorum", "x-max-length", 3));
            return channel.queueDeclare("quorum", true, false, false, Map.of("x-queue-type", "quorum"));
        });
        Map<String, String> flaws = Map.of(
                "transient",
                "is not durable",
                "deleted",
                "once it has no consumer",
                "expires",
                "unused for a while",
                "ring",
                "drops its oldest",
                "quorum-ring",
                "drops its oldest",
                "missing",
                "has no queue");
        flaws.keySet().forEach(queue -> tables.publishRange(queue, 1, 5, 1));
        tables.publishRange("quorum", 1, 5, 1);
        node();

        flaws.forEach((queue, flaw) -> tables.awaitStall(queue, 2, flaw));
        tables.awaitCounts(5 * flaws.size(), 0, 0);
        Receiver.assertRange(broker.read("quorum"), 5);
        // The question about a queue that has just been deleted.
        assertThatThrownBy(() -> broker.onChannel(channel -> channel.queueDeclare(
                        "missing", true, false, false, Map.of("x-overflow", "asked-by-ee-outbox"))))
                .hasStackTraceContaining("invalid arg");
        assertThatThrownBy(() -> broker.onChannel(channel -> channel.queueDeclarePassive("missing")))
                .hasStackTraceContaining("NOT_FOUND");
    }
}
