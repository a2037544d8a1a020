package org.eeoutbox.spi;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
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
        if (event.traceparent() != null) {
            each.accept(Wire.TRACEPARENT, event.traceparent());
            ifPresent(Wire.TRACESTATE, Objects.toString(event.headers().get(Wire.TRACESTATE), null), each);
        }
    }

    /**
     * The event's headers, and {@code traceparent} for tracing tools. The correlation id, the priority, the expiry and the
     * reply-to destination are left out, since a message has fields for them. The caller may change the map.
     */
    public static Map<String, Object> headers(Envelope event) {
        var headers = new LinkedHashMap<>(event.headers());
        headers.keySet().removeAll(Wire.FIELDS);
        ifPresent(Wire.TRACEPARENT, event.traceparent(), headers::putIfAbsent);
        return headers;
    }

    /** Those {@link #headers} and the ones left out, for a message that has no such fields. The caller may change the map. */
    public static Map<String, Object> allHeaders(Envelope event) {
        Map<String, Object> headers = headers(event);
        headers.putAll(event.headers());
        return headers;
    }

    /** Those {@link #headers}, and the attributes under their names in JMS and AMQP. The caller may change the map. */
    public static Map<String, Object> asProperties(Envelope event) {
        var properties = new LinkedHashMap<String, Object>();
        of(event, (name, value) -> properties.put(Wire.PREFIX + name, value));
        properties.putAll(headers(event));
        return properties;
    }

    /** The milliseconds from now until the event expires, and at least 1. It is 0 for one that never does, as in JMS. */
    public static long timeToLive(Envelope event) {
        Instant expiry = event.expiresAt();
        return expiry == null ? 0 : Math.max(1, expiry.toEpochMilli() - System.currentTimeMillis());
    }

    private static void ifPresent(String name, @Nullable String value, BiConsumer<String, String> each) {
        if (value != null) {
            each.accept(name, value);
        }
    }
}
