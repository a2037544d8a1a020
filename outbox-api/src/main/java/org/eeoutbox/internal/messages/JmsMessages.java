package org.eeoutbox.internal.messages;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.json.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import org.eeoutbox.internal.wire.JmsProperties;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.Incoming;
import org.jspecify.annotations.Nullable;

/** Reads any JMS message, whoever sent it. It never deserializes one, which would run the sender's choice of code. */
public final class JmsMessages {
    /** Artemis gives this without loading the body. Text has two bytes to a character there. */
    private static final String LARGE_SIZE = "_AMQ_LARGE_SIZE";

    private JmsMessages() {}

    /** The content type is that of the protocol beneath JMS, if it has one. */
    public static Incoming read(Message message, @Nullable String contentType) throws JMSException {
        Map<String, Object> properties = JmsProperties.read(message);
        // The group of an event is only a bucket of keys.
        String group = properties.containsKey(Wire.PREFIX + Wire.ID) ? null : message.getStringProperty(Wire.JMS_GROUP);
        var own = new Incoming.Fields(
                message.getJMSMessageID(), message.getJMSType(), group, contentType, message.getJMSCorrelationID());
        if (message.propertyExists(LARGE_SIZE) && message.getLongProperty(LARGE_SIZE) > 3L * Incoming.MAX_BYTES) {
            return new Incoming(properties, own, null, null);
        }
        if (message instanceof TextMessage text) {
            return new Incoming(properties, own, requireNonNullElse(text.getText(), ""), null);
        }
        if (message instanceof BytesMessage) {
            return new Incoming(properties, own, requireNonNullElse(message.getBody(byte[].class), new byte[0]), null);
        }
        if (message instanceof MapMessage map) {
            return new Incoming(properties, own, json(map), null);
        }
        if (message instanceof StreamMessage stream) {
            return new Incoming(properties, own, json(stream), null);
        }
        return message instanceof ObjectMessage
                ? new Incoming(
                        properties,
                        own,
                        ObjectBodies.of(message),
                        "It is an ObjectMessage, which the outbox does not deserialize")
                : new Incoming(properties, own, "", null);
    }

    private static String json(MapMessage map) throws JMSException {
        var values = new TreeMap<String, @Nullable Object>();
        for (var names = map.getMapNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            values.put(name, plain(map.getObject(name)));
        }
        return Json.createObjectBuilder(values).build().toString();
    }

    private static String json(StreamMessage stream) throws JMSException {
        var values = new ArrayList<@Nullable Object>();
        try {
            while (true) {
                values.add(plain(stream.readObject()));
            }
        } catch (MessageEOFException end) {
            return Json.createArrayBuilder(values).build().toString();
        }
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
            return new BigDecimal(number.toString());
        }
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        return value == null || value instanceof Boolean ? value : value.toString();
    }
}
