package org.eeoutbox;

/**
 * Thrown by a handler when another system is down. Its consumer waits and tries again for as long as that takes, and
 * no event is blamed. Keep personal data out of the message, which an erasure does not reach.
 */
public class Unavailable extends OutboxException {
    private static final long serialVersionUID = 1L;

    public Unavailable(String message) {
        super(message);
    }

    public Unavailable(String message, Throwable cause) {
        super(message, cause);
    }
}
