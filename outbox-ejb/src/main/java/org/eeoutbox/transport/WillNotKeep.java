package org.eeoutbox.transport;

import org.eeoutbox.OutboxException;

/** The broker has said that a destination would accept a message and not keep it. */
final class WillNotKeep extends OutboxException {
    private static final long serialVersionUID = 1L;

    WillNotKeep(String flaw) {
        super("Nothing is sent, since " + flaw + ". Mend that or, if it is meant, give the route may-drop=true");
    }
}
