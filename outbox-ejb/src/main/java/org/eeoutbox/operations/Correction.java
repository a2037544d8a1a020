package org.eeoutbox.operations;

import static java.util.Objects.requireNonNullElse;

import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/** What replaces a parked event's content. Its id, topic, type and key stay, and so does each part that is null here. */
public record Correction(
        @Nullable String text,
        @Nullable Payload payload,
        @Nullable String headers) {
    /** New text of the same content type. */
    public static Correction of(String text) {
        return new Correction(text, null, null);
    }

    public static Correction of(Payload payload) {
        return new Correction(null, payload, null);
    }

    /** Replaces all headers too, with those of a JSON object. */
    public Correction withHeaders(String json) {
        return new Correction(text, payload, json);
    }

    RawEvent apply(RawEvent event) {
        Payload old = event.payload();
        Payload changed = text == null ? payload : Payload.of(text, old == null ? Payload.JSON : old.contentType());
        if (changed == null && old == null) {
            throw new OutboxException("The event has no payload, so its correction needs one");
        }
        return event.with(requireNonNullElse(changed, old), headers == null ? event.headers() : headers);
    }
}
