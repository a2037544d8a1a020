package org.eeoutbox.internal.wire;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Headers as the properties of a JMS message, whose names must be Java identifiers. */
public final class JmsProperties {
    /** Lists the headers that were renamed, so that a reader can give them their names back. */
    private static final String RENAMED = Wire.PREFIX + "renamed";

    private JmsProperties() {}

    /** A header's name as a property. */
    public static String name(String header) {
        return header.replace('-', '_').replace('.', '_').replace(':', '_').replace('/', '_');
    }

    public static Map<String, Object> of(Map<String, Object> headers) {
        var properties = new LinkedHashMap<String, Object>();
        headers.forEach((header, value) -> {
            String name = name(header);
            properties.put(name, value);
            if (!name.equals(header)) {
                properties.merge(RENAMED, header, (earlier, next) -> earlier + "," + next);
            }
        });
        return properties;
    }

    /** The sender's own properties, and the priority, the expiry and the reply-to destination if it has set them. */
    public static Map<String, Object> read(Message message) throws JMSException {
        var properties = new LinkedHashMap<String, Object>();
        for (var names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            Object value = message.getObjectProperty(name);
            if (value != null && Wire.isUsers(name)) {
                properties.put(name, value instanceof String text ? ClassicText.mend(message, name, text) : value);
            }
        }
        if (properties.remove(RENAMED) instanceof String renamed) {
            for (String header : renamed.split(",", -1)) {
                Optional.ofNullable(properties.remove(name(header))).ifPresent(value -> properties.put(header, value));
            }
        }
        if (message.getJMSPriority() != Message.DEFAULT_PRIORITY) {
            properties.put(Wire.PRIORITY, message.getJMSPriority());
        }
        if (message.getJMSExpiration() > 0) {
            properties.put(Wire.EXPIRY, message.getJMSExpiration());
        }
        Destination replyTo = message.getJMSReplyTo();
        if (replyTo instanceof Queue queue) {
            properties.put(Wire.REPLY_TO, new DestinationName(false, queue.getQueueName()).toString());
        } else if (replyTo instanceof Topic topic) {
            properties.put(Wire.REPLY_TO, new DestinationName(true, topic.getTopicName()).toString());
        }
        return properties;
    }
}
