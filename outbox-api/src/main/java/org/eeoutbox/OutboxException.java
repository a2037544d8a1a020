package org.eeoutbox;

import jakarta.ejb.ApplicationException;

/** A request that the outbox refuses or cannot carry out. The message names the cause. */
@ApplicationException(rollback = true)
public class OutboxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public OutboxException(String message) {
        super(message);
    }

    public OutboxException(String message, Throwable cause) {
        super(message, cause);
    }
}
