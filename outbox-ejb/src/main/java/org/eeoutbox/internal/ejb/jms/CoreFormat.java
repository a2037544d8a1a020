package org.eeoutbox.internal.ejb.jms;

import java.util.HashMap;
import java.util.Map;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientMessage;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.reader.TextMessageUtil;
import org.apache.activemq.artemis.utils.UUIDGenerator;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.wire.JmsProperties;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.Attributes;
import org.eeoutbox.spi.Outgoing;
import org.jspecify.annotations.Nullable;

/** Builds the message of {@link WireFormat} as Artemis's JMS layer would, without that layer's cost for each property. */
final class CoreFormat {

    private static final SimpleString JMS_TYPE = SimpleString.of(Wire.JMS_TYPE);

    private final ClientSession session;
    private final Map<String, SimpleString> names = new HashMap<>();

    CoreFormat(ClientSession session) {
        this.session = session;
    }

    ClientMessage message(Outgoing outgoing, boolean toQueue, @Nullable String group) {
        Envelope event = outgoing.envelope();
        Payload payload = event.payload();
        ClientMessage message = empty(payload.isText() ? Message.TEXT_TYPE : Message.BYTES_TYPE, toQueue);
        if (payload.isText()) {
            TextMessageUtil.writeBodyText(message.getBodyBuffer(), SimpleString.of(payload.text()));
        } else {
            message.getBodyBuffer().writeBytes(payload.bytes());
        }
        message.setUserID(UUIDGenerator.getInstance().generateUUID());
        message.putStringProperty(Message.HDR_DUPLICATE_DETECTION_ID, SimpleString.of(outgoing.duplicateId()));
        message.putStringProperty(JMS_TYPE, SimpleString.of(event.type()));
        Attributes.of(
                event,
                (name, value) -> message.putStringProperty(
                        names.computeIfAbsent(name, attribute -> SimpleString.of(Wire.PREFIX + attribute)),
                        SimpleString.of(value)));
        if (group != null) {
            message.setGroupID(SimpleString.of(group));
        }
        if (!event.headers().isEmpty() || event.traceparent() != null) {
            JmsProperties.of(Attributes.headers(event)).forEach(message::putObjectProperty);
            setFields(message, event);
        }
        return message;
    }

    private static void setFields(ClientMessage message, Envelope event) {
        if (event.correlationId() != null) {
            message.putStringProperty(Wire.CORRELATION_ID, event.correlationId());
        }
        if (event.priority() != null) {
            message.setPriority(event.priority().byteValue());
        }
        if (event.expiresAt() != null) {
            message.setExpiration(event.expiresAt().toEpochMilli());
        }
        if (event.replyTo() != null) {
            message.putStringProperty(Wire.REPLY_TO, event.replyTo().replaceFirst(":", "://"));
        }
    }

    ClientMessage empty(byte type, boolean toQueue) {
        ClientMessage message = session.createMessage(type, true);
        message.setRoutingType(toQueue ? RoutingType.ANYCAST : RoutingType.MULTICAST);
        return message;
    }
}
