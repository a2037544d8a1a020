package org.eeoutbox.spi;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/** An event's CloudEvents attributes. Each transport puts its binding's prefix before their names. */
public final class Attributes {
    private Attributes() {}

    public static void of(Envelope event, BiConsumer<String, String> each) {
        each.accept(Wire.SPEC_VERSION, Wire.CLOUD_EVENTS);
        each.accept(Wire.ID, event.id().toString());
        each.accept(Wire.SOURCE, event.source());
        each.accept(Wire.TYPE, event.type());
        each.accept(Wire.TIME, event.time().toString());
        each.accept(Wire.SEQUENCE, Wire.sequence(event.position()));
        each.accept(Wire.CONTENT_TYPE, event.payload().contentType());
        ifPresent(Wire.KEY, event.key(), each);
        ifPresent(Wire.TENANT, event.tenant(), each);
        ifPresent(Wire.PAYLOAD_VERSION, event.payloadVersion(), each);
        ifPresent(Wire.TRACEPARENT, event.traceparent(), each);
    }

    /**
     * The event's headers, and its attributes under their names in JMS and AMQP. The correlation id is left out, since a
     * message has a field for it. The caller may change the map.
     */
    public static Map<String, Object> asProperties(Envelope event) {
        var properties = new LinkedHashMap<String, Object>();
        of(event, (name, value) -> properties.put(Wire.PREFIX + name, value));
        properties.putAll(event.headers());
        properties.remove(Envelope.CORRELATION_ID);
        return properties;
    }

    private static void ifPresent(String name, @Nullable String value, BiConsumer<String, String> each) {
        if (value != null) {
            each.accept(name, value);
        }
    }
}
