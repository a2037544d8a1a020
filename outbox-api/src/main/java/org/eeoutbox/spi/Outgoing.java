package org.eeoutbox.spi;

import java.util.Map;
import org.eeoutbox.Envelope;
import org.jspecify.annotations.Nullable;

/**
 * A message to send.
 *
 * @param duplicateId the same each time the relay repeats this send, and different for anything sent on purpose
 * @param isResend whether an operator has asked for it again, so that the broker must not drop it for its event id
 * @param bare null unless it goes in another tool's format
 */
public record Outgoing(
        Envelope envelope,
        String duplicateId,
        boolean isResend,
        @Nullable Bare bare) {
    /**
     * The Kafka record that the other tool would send, whose body is the envelope's payload. Other transports send the envelope.
     *
     * @param headers all of them; a value may be null
     */
    public record Bare(@Nullable String key, Map<String, @Nullable String> headers, boolean hasBody) {}

    public Outgoing(Envelope envelope, String duplicateId, boolean isResend) {
        this(envelope, duplicateId, isResend, null);
    }

    public Outgoing with(Envelope other) {
        return new Outgoing(other, duplicateId, isResend, bare);
    }
}
