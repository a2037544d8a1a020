package org.eeoutbox.operations;

import java.util.UUID;
import org.eeoutbox.OutboxException;

/** The event is not parked: another operator was first, or it never was. Nothing has been changed. */
public final class NotParkedException extends OutboxException {
    private static final long serialVersionUID = 1L;

    NotParkedException(UUID id) {
        super("The event " + id + " is not parked");
    }
}
