package org.eeoutbox.internal.rabbitmq;

import com.rabbitmq.client.AMQP;
import java.time.Duration;
import java.util.Date;
import java.util.Map;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.Attributes;

/** An event's properties in RabbitMQ. Its attributes have the names of the JMS wire format. */
final class RabbitFormat {
    private static final int PERSISTENT = 2;

    /** RabbitMQ refuses a message with more. */
    private static final long MAX_TIME_TO_LIVE = Duration.ofDays(3650).toMillis();

    private RabbitFormat() {}

    static AMQP.BasicProperties properties(Envelope event) {
        Map<String, Object> headers = Attributes.asProperties(event);
        // The field has only the time that was left, which tells a consumer nothing.
        headers.compute(Wire.EXPIRY, (name, none) -> event.headers().get(name));
        long timeToLive = Attributes.timeToLive(event);
        return new AMQP.BasicProperties.Builder()
                .priority(event.priority())
                .expiration(timeToLive == 0 || timeToLive > MAX_TIME_TO_LIVE ? null : Long.toString(timeToLive))
                .replyTo(event.replyTo() == null ? null : event.replyTo().replaceFirst("^queue:", ""))
                .deliveryMode(PERSISTENT)
                .messageId(event.id().toString())
                .type(event.type())
                .contentType(event.payload().contentType())
                .correlationId(event.correlationId())
                .timestamp(Date.from(event.time()))
                .headers(headers)
                .build();
    }

    /** Tells the messages of one send apart, which an id may not. */
    static String sequence(AMQP.BasicProperties properties) {
        return String.valueOf(properties.getHeaders().get(Wire.PREFIX + Wire.SEQUENCE));
    }
}
