package org.eeoutbox.status;

import java.util.UUID;
import org.eeoutbox.OutboxException;

/** A sound request that cannot be carried out. Nothing has been changed. */
public final class Refusal extends OutboxException {
    private static final long serialVersionUID = 1L;

    public enum Kind {
        /** There is no such event, or it is another tenant's. */
        NOT_FOUND,
        /** The event or topic is not in the state that the action needs: another operator may have been first. */
        WRONG_STATE,
        /** It concerns all tenants, and the caller is limited to some. */
        FORBIDDEN,
        /** The node is at one of its limits. The same request may pass in a moment. */
        BUSY
    }

    private final Kind kind;

    public Refusal(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public static Refusal notFound(UUID id) {
        return new Refusal(Kind.NOT_FOUND, "There is no event " + id);
    }

    public Kind kind() {
        return kind;
    }
}
