package org.eeoutbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message body with its content type: either text or bytes. */
public final class Payload {
    public static final String JSON = "application/json";

    private final Object body;
    private final String contentType;

    private Payload(Object body, String contentType) {
        this.body = body;
        this.contentType = contentType;
    }

    public static Payload of(String text, String contentType) {
        return new Payload(text, contentType);
    }

    public static Payload of(byte[] bytes, String contentType) {
        return new Payload(bytes.clone(), contentType);
    }

    public String contentType() {
        return contentType;
    }

    public boolean isText() {
        return body instanceof String;
    }

    /**
     * Returns the body as text.
     *
     * @throws IllegalStateException if it is bytes
     */
    public String text() {
        if (body instanceof String text) {
            return text;
        }
        throw new IllegalStateException("The payload is bytes of type " + contentType + "; call bytes()");
    }

    /** Returns a copy of the bytes, or the text in UTF-8. */
    public byte[] bytes() {
        return body instanceof String text ? text.getBytes(UTF_8) : ((byte[]) body).clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Payload that
                && contentType.equals(that.contentType)
                && Objects.deepEquals(body, that.body);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(new Object[] {body, contentType});
    }

    @Override
    public String toString() {
        return "Payload[" + contentType + "]";
    }
}
