package org.eeoutbox.internal.jdbc;

import org.eeoutbox.OutboxException;

/** The database did not carry out a statement: the request itself may have been sound. */
public final class DatabaseException extends OutboxException {
    private static final long serialVersionUID = 1L;

    DatabaseException(String message, Throwable cause) {
        super(message, cause);
    }
}
