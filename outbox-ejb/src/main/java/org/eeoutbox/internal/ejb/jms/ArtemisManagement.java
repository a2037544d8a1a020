package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import jakarta.json.Json;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.StringReader;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.spi.DestinationReport;
import org.jspecify.annotations.Nullable;

/** What Artemis tells only through its management address: an address's policies, and its consumers' selectors. */
final class ArtemisManagement {
    private static final Logger LOG = System.getLogger(ArtemisManagement.class.getName());
    private static final String ADDRESS = "activemq.management";
    private static final int MAX_CONSUMERS = 500;

    private final Connection connection;
    private final Session session;
    private final ArtemisQueues queues;
    private final Access access;
    private @Nullable Line line;

    private record Line(MessageProducer requests, Destination replyTo, MessageConsumer replies) {}

    /** Whether one broker lets the relay ask. It logs each refusal, so one is remembered for a while. */
    static final class Access {
        private static final Duration AFTER_A_REFUSAL = Duration.ofMinutes(15);

        private final Duration timeout;
        private volatile long allowedAt = System.nanoTime();
        private volatile boolean logged;

        Access(Duration timeout) {
            this.timeout = timeout;
        }

        private void refused(String why) {
            allowedAt = System.nanoTime() + AFTER_A_REFUSAL.toNanos();
            if (!logged) {
                logged = true;
                LOG.log(
                        Level.INFO,
                        "The relay cannot use Artemis's management address, so it sees neither a DROP policy nor consumers' selectors: "
                                + Text.line(why, 500));
            }
        }
    }

    ArtemisManagement(Connection connection, Session session, ArtemisQueues queues, Access access) {
        this.connection = connection;
        this.session = session;
        this.queues = queues;
        this.access = access;
    }

    DestinationReport inspect(String address, boolean toQueue) throws JMSException {
        Optional<ArtemisQueues.Facts> queue = toQueue ? queues.query(address) : Optional.empty();
        long messages = queue.map(ArtemisQueues.Facts::messages).orElse(-1L);
        int consumers = queue.map(ArtemisQueues.Facts::consumers).orElse(0);
        if (System.nanoTime() - access.allowedAt >= 0) {
            try {
                return new DestinationReport(
                        dropPolicy(address.replaceFirst("::.*", "")),
                        concern(),
                        messages,
                        consumers,
                        consumers == 0 ? Set.of() : selectors(address.replaceFirst(".*::", "")));
            } catch (JMSException refusal) {
                // These throw if it is the connection that has failed.
                if (session.getTransacted()) {
                    session.rollback();
                }
                queues.exists(ADDRESS);
                access.refused(String.valueOf(refusal.getMessage()));
            }
        }
        return DestinationReport.ofQueue(messages, consumers);
    }

    private @Nullable String dropPolicy(String address) throws JMSException {
        JsonObject settings = object(
                call("getAddressSettingsAsJSON", Json.createArrayBuilder().add(address)));
        boolean pagesEnd = Stream.of("pageLimitBytes", "pageLimitMessages")
                .anyMatch(limit -> settings.get(limit) instanceof JsonNumber number && number.longValue() >= 0);
        return Stream.of("addressFull", pagesEnd ? "pageFull" : "", "diskFull")
                .filter(policy ->
                        settings.getString(policy + "MessagePolicy", "").equals("DROP"))
                .map(policy -> "the address %s has the %s-policy DROP"
                        .formatted(Text.quote(address), policy.replace("Full", "-full")))
                .findFirst()
                .orElse(null);
    }

    private @Nullable String concern() throws JMSException {
        TextMessage request = session.createTextMessage();
        request.setStringProperty("_AMQ_Attribute", "persistenceEnabled");
        return ask(request).equals(JsonValue.FALSE)
                ? "Artemis runs with persistence-enabled=false, so a restart loses every message that it holds"
                : null;
    }

    private Set<String> selectors(String queue) throws JMSException {
        JsonObject filter = Json.createObjectBuilder()
                .add("field", "queue")
                .add("operation", "EQUALS")
                .add("value", queue)
                .build();
        JsonValue page = call(
                "listConsumers",
                Json.createArrayBuilder().add(filter.toString()).add(1).add(MAX_CONSUMERS));
        return object(page).getJsonArray("data").stream()
                .map(consumer -> consumer.asJsonObject().getString("filter", ""))
                .filter(selector -> !selector.isBlank())
                .collect(Collectors.toSet());
    }

    private JsonValue call(String operation, JsonArrayBuilder arguments) throws JMSException {
        TextMessage request = session.createTextMessage(arguments.build().toString());
        request.setStringProperty("_AMQ_OperationName", operation);
        return ask(request);
    }

    private JsonValue ask(TextMessage request) throws JMSException {
        Line open = line == null ? open() : line;
        request.setStringProperty("_AMQ_ResourceName", "broker");
        request.setJMSReplyTo(open.replyTo());
        open.requests().send(request);
        commit();
        // Silence is no refusal: a broker that drops messages drops its answers too.
        if (!(open.replies().receive(access.timeout.toMillis() / 2) instanceof TextMessage reply)) {
            throw new OutboxException("Artemis did not answer at its management address; it may be frozen or full");
        }
        commit();
        if (!reply.getBooleanProperty("_AMQ_OperationSucceeded")) {
            throw new JMSException(reply.getText());
        }
        return parse(reply.getText()).asJsonArray().get(0);
    }

    private Line open() throws JMSException {
        if (!queues.exists(ADDRESS)) {
            throw new JMSException("It is not " + ADDRESS);
        }
        // Not createQueue, to which WildFly adds a prefix.
        var address = (Destination)
                Reflection.make(queues.client(), ArtemisQueues.PACKAGE + "jms.client.ActiveMQQueue", ADDRESS);
        Destination replyTo = session.createTemporaryQueue();
        var opened = new Line(session.createProducer(address), replyTo, session.createConsumer(replyTo));
        connection.start();
        line = opened;
        return opened;
    }

    private void commit() throws JMSException {
        if (session.getTransacted()) {
            session.commit();
        }
    }

    private static JsonObject object(JsonValue text) {
        return parse(((JsonString) text).getString()).asJsonObject();
    }

    private static JsonValue parse(String json) {
        try (JsonReader reader = Json.createReader(new StringReader(json))) {
            return reader.readValue();
        }
    }
}
