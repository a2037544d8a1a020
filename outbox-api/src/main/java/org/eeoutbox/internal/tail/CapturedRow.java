package org.eeoutbox.internal.tail;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row of another outbox, as its consumers have got it so far.
 *
 * @param topic null if it cannot be told
 * @param key the column's value
 * @param wireKey the key as consumers get it, which a converter may have wrapped
 * @param headers a value may be null
 * @param body null for none
 * @param flaw why it must be parked, as a sentence without its full stop
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and a copy would cost each row.
public record CapturedRow(
        @Nullable String topic,
        @Nullable String id,
        @Nullable String type,
        @Nullable String key,
        @Nullable String wireKey,
        Map<String, @Nullable String> headers,
        byte @Nullable [] body,
        @Nullable Instant time,
        @Nullable String traceparent,
        @Nullable String flaw) {

    /** A row that cannot be understood, with all of its content. */
    public static CapturedRow unreadable(byte[] content, String flaw) {
        return new CapturedRow(null, null, null, null, null, Map.of(), content, null, null, flaw);
    }
}
