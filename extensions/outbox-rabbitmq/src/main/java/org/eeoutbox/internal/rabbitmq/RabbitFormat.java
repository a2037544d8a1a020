package org.eeoutbox.internal.rabbitmq;

import com.rabbitmq.client.AMQP;
import java.util.Date;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.Attributes;

/** An event's properties in RabbitMQ. Its headers have the names of the JMS wire format. */
final class RabbitFormat {
    private static final int PERSISTENT = 2;

    private RabbitFormat() {}

    static AMQP.BasicProperties properties(Envelope event) {
        return new AMQP.BasicProperties.Builder()
                .deliveryMode(PERSISTENT)
                .messageId(event.id().toString())
                .type(event.type())
                .contentType(event.payload().contentType())
                .correlationId(event.correlationId())
                .timestamp(Date.from(event.time()))
                .headers(Attributes.asProperties(event))
                .build();
    }

    /** Tells the messages of one send apart, which an id may not. */
    static String sequence(AMQP.BasicProperties properties) {
        return String.valueOf(properties.getHeaders().get(Wire.PREFIX + Wire.SEQUENCE));
    }
}
