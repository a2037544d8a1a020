package org.eeoutbox.internal.intake;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/**
 * A call from the client to the outbox's EAR, as a map of the JDK's own types.
 *
 * <p>The two deployments each have their own copy of our classes, so this is what spares the server a shared library. They
 * are upgraded apart, so entries may be added but never changed.
 */
public final class GatewayCall {
    public static final String CONSUMER = "consumer";
    public static final String EVENT_ID = "id";
    public static final String CANCEL = "cancel";
    public static final String NOT_BEFORE = "notBefore";

    private GatewayCall() {}

    public static Map<String, @Nullable Object> publish(RawEvent event, @Nullable Instant notBefore) {
        Payload payload = requireNonNull(event.payload());
        var call = new HashMap<String, @Nullable Object>();
        call.put(EVENT_ID, event.id());
        call.put("topic", event.topic());
        call.put("type", event.type());
        call.put("source", event.source());
        call.put("key", event.key());
        call.put("tenant", event.tenant());
        call.put("payloadVersion", event.payloadVersion());
        call.put("traceparent", event.traceparent());
        call.put("headers", event.headers());
        call.put("contentType", payload.contentType());
        call.put("payload", payload.isText() ? payload.text() : payload.bytes());
        call.put(NOT_BEFORE, notBefore);
        return call;
    }

    public static RawEvent event(Map<String, @Nullable Object> call) {
        Function<String, String> text = name -> (String) requireNonNull(call.get(name));
        return new RawEvent(
                (UUID) requireNonNull(call.get(EVENT_ID)),
                text.apply("topic"),
                text.apply("type"),
                text.apply("source"),
                (String) call.get("key"),
                (String) call.get("tenant"),
                (String) call.get("payloadVersion"),
                (String) call.get("traceparent"),
                (String) call.get("headers"),
                call.get("payload") instanceof byte[] bytes
                        ? Payload.of(bytes, text.apply("contentType"))
                        : Payload.of(text.apply("payload"), text.apply("contentType")));
    }
}
