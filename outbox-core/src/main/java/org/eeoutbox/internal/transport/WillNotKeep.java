package org.eeoutbox.internal.transport;

import org.eeoutbox.OutboxException;

/** The broker has said that a destination would accept a message and not keep it. */
public final class WillNotKeep extends OutboxException {
    private static final long serialVersionUID = 1L;

    public WillNotKeep(String flaw) {
        super("Nothing is sent, since " + flaw + ". Mend that or, if it is meant, give the route may-drop=true");
    }
}
