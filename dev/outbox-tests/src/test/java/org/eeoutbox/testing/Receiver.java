package org.eeoutbox.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.eeoutbox.Envelope;

/** Consumes a queue and keeps what it saw. */
public final class Receiver implements AutoCloseable {
    private final ActiveMQConnectionFactory factory;
    private final Connection connection;
    private final List<Message> messages = Collections.synchronizedList(new ArrayList<>());

    public Receiver(String brokerUrl, String queue) {
        this(brokerUrl, queue, null);
    }

    public Receiver(String brokerUrl, String queue, String selector) {
        factory = new ActiveMQConnectionFactory(brokerUrl);
        // A large message has to be read before the next arrives.
        factory.setCacheLargeMessagesClient(true);
        factory.setBlockOnAcknowledge(false);
        try {
            connection = factory.createConnection();
            Session session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
            session.createConsumer(session.createQueue(queue), selector).setMessageListener(message -> {
                Envelope.of(message);
                messages.add(message);
            });
            connection.start();
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }

    public List<Message> messages() {
        return List.copyOf(messages);
    }

    public List<Envelope> events() {
        return messages().stream().map(Envelope::of).toList();
    }

    public List<String> payloads() {
        return events().stream().map(event -> event.payload().text()).toList();
    }

    /** Waits for this many messages, and returns all that have come. */
    public List<Envelope> await(int count) {
        eventually(() -> assertThat(messages.size()).as("messages").isGreaterThanOrEqualTo(count));
        return events();
    }

    /** Waits for exactly these payloads, in this order. */
    public void expect(Object... payloads) {
        await(payloads.length);
        assertThat(payloads())
                .isEqualTo(Stream.of(payloads).map(Object::toString).toList());
    }

    /** Waits for the payloads 1 to {@code count}, once each and rising within each key. */
    public void expectRange(int count) {
        List<Envelope> events = await(count);
        assertThat(events.size()).as("messages").isEqualTo(count);
        assertRange(events, count);
    }

    /** As {@link #expectRange}, judging only each event's first arrival. Returns the number of repeats. */
    public int expectRangeWithRepeats(int count) {
        await(count);
        eventually(
                () -> assertThat(events().stream().map(Envelope::id).distinct().count())
                        .isEqualTo(count));
        List<Envelope> events = events();
        assertRange(events, count);
        return events.size() - count;
    }

    /** Leaves out the repeats. */
    public static List<Envelope> firsts(List<Envelope> events) {
        var seen = new HashSet<UUID>();
        return events.stream().filter(event -> seen.add(event.id())).toList();
    }

    /** The first arrivals are the payloads 1 to {@code count}, rising within each key. */
    public static void assertRange(List<Envelope> events, int count) {
        var last = new HashMap<String, Integer>();
        var numbers = new HashSet<Integer>();
        for (Envelope event : firsts(events)) {
            int number = Integer.parseInt(new String(event.payload().bytes(), UTF_8).strip());
            assertThat(number)
                    .as("payload of key %s", event.key())
                    .isBetween(last.getOrDefault(event.key(), 0) + 1, count);
            last.put(event.key(), number);
            numbers.add(number);
        }
        assertThat(numbers.size()).as("different payloads").isEqualTo(count);
    }

    @Override
    public void close() throws JMSException {
        connection.close();
        factory.close();
    }
}
