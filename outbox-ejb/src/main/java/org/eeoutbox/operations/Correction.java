package org.eeoutbox.operations;

import static java.util.Objects.requireNonNullElse;

import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.status.Content;
import org.eeoutbox.status.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * What replaces a parked event's content. Its id, topic, type and key stay, and so does each part that is null here.
 *
 * @param basis the {@link Content#digest} of what it was written for; null to replace whatever is there
 */
public record Correction(
        @Nullable String text,
        @Nullable Payload payload,
        @Nullable String headers,
        @Nullable String basis) {
    public Correction(@Nullable String text, @Nullable Payload payload, @Nullable String headers) {
        this(text, payload, headers, null);
    }

    /** New text of the same content type. */
    public static Correction of(String text) {
        return new Correction(text, null, null);
    }

    public static Correction of(Payload payload) {
        return new Correction(null, payload, null);
    }

    /** Replaces all headers too, with those of a JSON object. */
    public Correction withHeaders(String json) {
        return new Correction(text, payload, json, basis);
    }

    /** Has it refused if someone else has corrected the event since its content had this digest. */
    public Correction basedOn(String digest) {
        return new Correction(text, payload, headers, digest);
    }

    /** Throws a {@link Refusal} if it was written for other content than this. */
    public void requireBasis(Content current) {
        if (basis != null && !basis.equals(current.digest())) {
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE,
                    "The event has been corrected since you opened it. Reload the page, which keeps what you have typed, and look at the difference again");
        }
    }

    RawEvent apply(RawEvent event) {
        Payload old = event.payload();
        requireBasis(new Content(old, event.headers()));
        Payload changed = text == null ? payload : Payload.of(text, old == null ? Payload.JSON : old.contentType());
        if (changed == null && old == null) {
            throw new OutboxException("The event has no payload, so its correction needs one");
        }
        return event.with(requireNonNullElse(changed, old), headers == null ? event.headers() : headers);
    }
}
