package org.eeoutbox.internal.ejb;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;

/** Makes sure that the reason for a failed deployment can be read. */
public final class StartFailures {
    private static final Logger LOG = System.getLogger(StartFailures.class.getName());

    private StartFailures() {}

    /** Logs the cause, which servers bury under their own exceptions. */
    public static OutboxException logged(OutboxException cause) {
        LOG.log(Level.ERROR, "EE Outbox cannot start. " + Text.line(String.valueOf(cause.getMessage()), 4000));
        return cause;
    }
}
