package org.eeoutbox.internal.pubsub;

import com.google.common.base.Strings;
import com.google.protobuf.ByteString;
import com.google.pubsub.v1.PubsubMessage;
import java.util.LinkedHashMap;
import java.util.regex.Pattern;
import org.eeoutbox.Envelope;
import org.eeoutbox.spi.Attributes;
import org.eeoutbox.spi.Incoming;

/** An event as a Pub/Sub message, in the binary mode of the CloudEvents binding. */
final class PubSubFormat {
    private static final String PREFIX = "ce-";
    private static final String CONTENT_TYPE = "content-type";
    private static final String DATA_CONTENT_TYPE = PREFIX + "datacontenttype";

    /** As the content type, this tells a consumer that the attributes are in the body. */
    private static final Pattern STRUCTURED = Pattern.compile("(?i)application/cloudevents");

    /** Pub/Sub keeps these names for itself. They travel behind a {@code _}, which no header's name starts with. */
    private static final Pattern RESERVED = Pattern.compile("(?i)goog");

    private static final Pattern ESCAPED = Pattern.compile("(?i)^_(?=goog)");

    private PubSubFormat() {}

    static PubsubMessage message(Envelope event, boolean ordered) {
        PubsubMessage.Builder message = PubsubMessage.newBuilder()
                .setData(ByteString.copyFrom(event.payload().bytes()))
                .setOrderingKey(ordered ? Strings.nullToEmpty(event.key()) : "");
        Attributes.of(event, (name, value) -> message.putAttributes(PREFIX + name, value));
        Attributes.allHeaders(event)
                .forEach((name, value) -> message.putAttributes(
                        RESERVED.matcher(name).lookingAt() ? "_" + name : name, value.toString()));
        String contentType = event.payload().contentType();
        if (!STRUCTURED.matcher(contentType).lookingAt()) {
            message.putAttributes(CONTENT_TYPE, contentType);
        }
        return message.build();
    }

    static Incoming read(PubsubMessage message) {
        var properties = new LinkedHashMap<String, Object>();
        message.getAttributesMap().forEach((name, value) -> {
            // The binding has this one win, and an earlier draft of it wrote capitals.
            if (name.equalsIgnoreCase(CONTENT_TYPE)) {
                properties.put(DATA_CONTENT_TYPE, value);
            } else {
                properties.putIfAbsent(ESCAPED.matcher(name).replaceFirst(""), value);
            }
        });
        return new Incoming(
                properties,
                new Incoming.Fields(
                        message.getMessageId(), null, Strings.emptyToNull(message.getOrderingKey()), null, null),
                message.getData().toByteArray(),
                null);
    }
}
