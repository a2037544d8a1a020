package org.eeoutbox.internal.rules;

import java.util.UUID;
import org.eeoutbox.Payload;
import org.jspecify.annotations.Nullable;

/**
 * An event as a table holds it, not yet checked.
 *
 * @param headers a JSON object
 * @param payload null if an SQL producer gave none, or gave both text and bytes
 */
public record RawEvent(
        UUID id,
        String topic,
        String type,
        String source,
        @Nullable String key,
        @Nullable String tenant,
        @Nullable String payloadVersion,
        @Nullable String traceparent,
        @Nullable String headers,
        @Nullable Payload payload) {

    public RawEvent with(Payload newPayload, @Nullable String newHeaders) {
        return new RawEvent(id, topic, type, source, key, tenant, payloadVersion, traceparent, newHeaders, newPayload);
    }
}
