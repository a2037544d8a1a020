package org.eeoutbox.transport;

import org.eeoutbox.Envelope;

/**
 * A message to send.
 *
 * @param duplicateId the same each time the relay repeats this send, and different for anything sent on purpose
 */
public record Outgoing(Envelope envelope, String duplicateId) {}
