package org.eeoutbox.spi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message as a broker gave it, whoever sent it.
 *
 * @param properties its CloudEvents attributes, under any binding's prefix, and its headers
 * @param own what the broker's own fields say, for attributes that it lacks
 * @param body a {@code String} or a {@code byte[]}; null if it is over {@link #MAX_BYTES}
 * @param flaw why no handler should get it as it is, as a sentence without its full stop
 */
public record Incoming(
        Map<String, Object> properties,
        Fields own,
        @Nullable Object body,
        @Nullable String flaw) {
    /** The most that the log takes. A transport need not load a larger body. */
    public static final int MAX_BYTES = 16 << 20;

    /** A message's fields in its own protocol. */
    public record Fields(
            @Nullable String id,
            @Nullable String type,
            @Nullable String key,
            @Nullable String contentType,
            @Nullable String correlationId) {
        public static final Fields NONE = new Fields(null, null, null, null, null);
    }
}
