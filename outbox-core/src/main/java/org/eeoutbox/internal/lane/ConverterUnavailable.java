package org.eeoutbox.internal.lane;

import org.eeoutbox.OutboxException;

/** The container would not run a converter, as when it is stopping. No event is to blame. */
public final class ConverterUnavailable extends OutboxException {
    private static final long serialVersionUID = 1L;

    public ConverterUnavailable(Throwable cause) {
        super("The server would not run a converter: " + cause.getClass().getSimpleName(), cause);
    }
}
