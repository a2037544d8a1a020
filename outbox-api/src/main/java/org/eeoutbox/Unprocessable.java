package org.eeoutbox;

/**
 * Thrown by a handler for an event that no further attempt would mend. The event is parked at once.
 */
public class Unprocessable extends OutboxException {
    private static final long serialVersionUID = 1L;

    public Unprocessable(String message) {
        super(message);
    }

    public Unprocessable(String message, Throwable cause) {
        super(message, cause);
    }
}
