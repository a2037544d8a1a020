package org.eeoutbox.operations;

import java.util.Map;
import java.util.function.Function;
import org.eeoutbox.Payload;
import org.eeoutbox.rules.Headers;
import org.eeoutbox.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/** What replaces a parked event's content. Its id, topic, type and key stay. */
public final class Correction {
    private final Function<String, Payload> payload;
    private final @Nullable Map<String, Object> headers;

    private Correction(Function<String, Payload> payload, @Nullable Map<String, Object> headers) {
        this.payload = payload;
        this.headers = headers;
    }

    /** New text of the same content type. */
    public static Correction of(String text) {
        return new Correction(contentType -> Payload.of(text, contentType), null);
    }

    public static Correction of(Payload payload) {
        return new Correction(contentType -> payload, null);
    }

    /** Replaces all headers too. */
    public Correction headers(Map<String, Object> newHeaders) {
        return new Correction(payload, Map.copyOf(newHeaders));
    }

    RawEvent apply(RawEvent event) {
        String contentType =
                event.payload() == null ? Payload.JSON : event.payload().contentType();
        return event.with(payload.apply(contentType), headers == null ? event.headers() : Headers.toJson(headers));
    }
}
