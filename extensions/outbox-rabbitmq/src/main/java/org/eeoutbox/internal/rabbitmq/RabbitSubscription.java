package org.eeoutbox.internal.rabbitmq;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.wire.DestinationName;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.jspecify.annotations.Nullable;

/** A queue's only consumer. RabbitMQ has no message groups, so a second would overtake what the first has not acknowledged. */
final class RabbitSubscription implements Subscription {
    private static final int CLOSE_MILLIS = 500;
    private static final int HEARTBEAT_SECONDS = 5;

    /** The broker counts messages and not bytes, and fixes the number when the consumer begins. */
    private static final int PREFETCH = 100;

    private final Connection connection;
    private final Channel channel;
    private final String queue;
    private final BlockingQueue<Delivery> arrived = new LinkedBlockingQueue<>();

    private volatile boolean ended;
    private long lastTag;

    RabbitSubscription(ConnectionFactory shared, Source source) throws IOException, TimeoutException {
        ConnectionFactory factory = shared.clone();
        // So that the broker soon takes a frozen node's messages back.
        factory.setRequestedHeartbeat(HEARTBEAT_SECONDS);
        connection = factory.newConnection("ee-outbox");
        try {
            channel = connection.createChannel();
            queue = source.isTopic() ? bind(channel, source) : source.name();
            inspect().requireNoConsumer(queue);
            channel.basicQos(PREFETCH);
            channel.basicConsume(
                    queue,
                    false,
                    "",
                    false,
                    true,
                    Map.of(),
                    (tag, message) -> arrived.add(message),
                    tag -> ended = true);
        } catch (IOException | RuntimeException e) {
            connection.abort(CLOSE_MILLIS);
            throw e;
        }
    }

    private static String bind(Channel channel, Source source) throws IOException {
        channel.exchangeDeclarePassive(source.name());
        channel.queueDeclare(source.subscriber(), true, false, false, Map.of());
        channel.queueBind(source.subscriber(), source.name(), "#");
        return source.subscriber();
    }

    @Override
    public @Nullable Incoming next(Duration wait) throws InterruptedException {
        if (ended || !channel.isOpen()) {
            throw new OutboxException("RabbitMQ has closed the connection, or has ended the subscription to " + queue);
        }
        Delivery message = arrived.poll(Math.max(1, wait.toMillis()), TimeUnit.MILLISECONDS);
        if (message == null) {
            return null;
        }
        lastTag = message.getEnvelope().getDeliveryTag();

        AMQP.BasicProperties fields = message.getProperties();
        var properties = new LinkedHashMap<String, Object>();
        requireNonNullElse(fields.getHeaders(), Map.<String, Object>of()).forEach((name, value) -> {
            // A quorum queue counts deliveries there.
            if (value != null && !name.equals("x-delivery-count")) {
                properties.put(name, value);
            }
        });
        if (fields.getPriority() != null) {
            properties.put(Wire.PRIORITY, fields.getPriority());
        }
        if (fields.getReplyTo() != null) {
            properties.put(
                    Wire.REPLY_TO, DestinationName.of(fields.getReplyTo()).toString());
        }
        return new Incoming(
                properties,
                new Incoming.Fields(
                        fields.getMessageId(),
                        fields.getType(),
                        null,
                        fields.getContentType(),
                        fields.getCorrelationId()),
                message.getBody(),
                null);
    }

    @Override
    public void acknowledge() throws IOException {
        channel.basicAck(lastTag, true);
    }

    @Override
    public DestinationReport inspect() throws IOException {
        AMQP.Queue.DeclareOk found = channel.queueDeclarePassive(queue);
        return DestinationReport.ofQueue((long) found.getMessageCount() + arrived.size(), found.getConsumerCount());
    }

    @Override
    public void close() {
        connection.abort(CLOSE_MILLIS);
    }
}
