package org.eeoutbox.internal.amqp;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.jms.policy.JmsDefaultMessageIDPolicy;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.Attributes;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.spi.Target;

/**
 * One session, whose messages count as stored once the broker has settled them as accepted.
 *
 * <p>It uses no transactions: Service Bus has none on its lowest tier, and allows 100 messages in one on the others.
 */
final class AmqpConnection implements BrokerConnection {
    private static final int MAX_PRODUCERS = 1000;

    /** The conditions that are about a message. Any other, such as throttling, must not count against it. */
    private static final Pattern REFUSAL = Pattern.compile("\\[condition = (failed"
            + "|amqp:(link:message-size-exceeded|not-allowed|invalid-field|decode-error)"
            + "|com\\.microsoft:argument-(error|out-of-range))]");

    private final Connection connection;
    private final Session session;
    private final boolean serviceBus;
    private final Map<Target, MessageProducer> producers = new HashMap<>();
    private volatile List<CompletableFuture<SendResult>> awaited = List.of();
    private volatile boolean spoilt;
    private String nextId = "";

    AmqpConnection(JmsConnectionFactory factory) throws JMSException {
        serviceBus = isServiceBus(factory.getRemoteURI());
        var ids = new JmsDefaultMessageIDPolicy();
        ids.setMessageIDBuilder((producer, sequence) -> nextId);
        factory.setMessageIDPolicy(ids);
        connection = factory.createConnection();
        try {
            connection.setExceptionListener(this::fail);
            session = connection.createSession(Session.AUTO_ACKNOWLEDGE);
        } catch (JMSException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /** In any of Azure's clouds. */
    static boolean isServiceBus(String url) {
        return String.valueOf(URI.create(url).getHost())
                .toLowerCase(Locale.ROOT)
                .contains(".servicebus.");
    }

    @Override
    public SendResult send(Target target, List<Outgoing> messages, BooleanSupplier inTime) throws JMSException {
        MessageProducer producer = producer(target);
        List<CompletableFuture<SendResult>> answers = Stream.generate(CompletableFuture<SendResult>::new)
                .limit(messages.size())
                .toList();
        awaited = answers;
        var ids = new HashSet<String>();
        int sent = 0;
        for (boolean goOn = true; goOn && sent < messages.size(); sent++) {
            Outgoing message = messages.get(sent);
            // Service Bus drops an id that it knows, and the client tells the messages in flight apart by theirs.
            String id = message.envelope().id().toString();
            nextId = message.isResend() || !ids.add(id) ? message.duplicateId() : id;
            try {
                producer.send(
                        AmqpFormat.message(session, message.envelope(), target, serviceBus),
                        DeliveryMode.PERSISTENT,
                        requireNonNullElse(message.envelope().priority(), Message.DEFAULT_PRIORITY),
                        Attributes.timeToLive(message.envelope()),
                        new Answer(answers.get(sent)));
            } catch (JMSException e) {
                answers.get(sent).complete(classify(e));
                goOn = false;
            }
        }
        List<SendResult> results =
                answers.stream().limit(sent).map(CompletableFuture::join).toList();
        SendResult result = SendResult.of(messages, results);
        if (!(result instanceof SendResult.Accepted)) {
            spoilt = true;
        }
        return result;
    }

    private record Answer(CompletableFuture<SendResult> result) implements CompletionListener {
        @Override
        public void onCompletion(Message message) {
            result.complete(new SendResult.Accepted());
        }

        @Override
        public void onException(Message message, Exception error) {
            result.complete(classify(error));
        }
    }

    static SendResult classify(Exception error) {
        return REFUSAL.matcher(String.valueOf(error.getMessage())).find()
                ? new SendResult.Failed(error)
                : new SendResult.Unavailable(error, error instanceof ResourceAllocationException);
    }

    private MessageProducer producer(Target target) throws JMSException {
        MessageProducer producer = producers.get(target);
        if (producer == null || isClosed(producer)) {
            producer = session.createProducer(
                    target.isTopic() ? session.createTopic(target.name()) : session.createQueue(target.name()));
            producers.put(target, producer);
        }
        return producer;
    }

    // Service Bus closes a link that has been idle for ten minutes.
    private static boolean isClosed(MessageProducer producer) {
        try {
            return producer.getDestination() == null;
        } catch (JMSException closed) {
            return true;
        }
    }

    // A failed send spoils its connection, so this attaches a new link.
    @Override
    public void probe(Target target) throws JMSException {
        producer(target);
    }

    private void fail(Exception error) {
        spoilt = true;
        SendResult result = classify(error);
        awaited.forEach(answer -> answer.complete(result));
    }

    @Override
    public boolean isOpen() {
        return !spoilt && producers.size() < MAX_PRODUCERS;
    }

    @Override
    public void close() {
        var closed = new OutboxException("The connection to the broker was closed");
        fail(closed);
        close(connection);
    }

    static void close(Connection connection) {
        try {
            connection.close();
        } catch (JMSException | RuntimeException e) {
            System.getLogger(AmqpConnection.class.getName())
                    .log(System.Logger.Level.DEBUG, "Closing a broker connection failed", e);
        }
    }
}
