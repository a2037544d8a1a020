package org.eeoutbox.spi;

import org.eeoutbox.Envelope;

/**
 * A message to send.
 *
 * @param duplicateId the same each time the relay repeats this send, and different for anything sent on purpose
 * @param isResend whether an operator has asked for it again, so that the broker must not drop it for its event id
 */
public record Outgoing(Envelope envelope, String duplicateId, boolean isResend) {}
