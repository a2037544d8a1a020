package org.eeoutbox.internal.config;

import java.util.Locale;

/** What a user may do. Each role includes viewing. */
public enum Role {
    VIEWER,
    READER,
    OPERATOR,
    EDITOR,
    ERASER;

    /** Sees states, counts, keys, errors and the audit trail. */
    public static final String VIEW = "outbox-viewer";
    /** Reads payloads and headers, and the feed. */
    public static final String READ = "outbox-reader";
    /** Replays, discards, pauses, resumes and resends, and makes and revokes tokens. */
    public static final String OPERATE = "outbox-operator";
    /** Replaces a parked event's content. */
    public static final String EDIT = "outbox-editor";

    /** Erases events' content. */
    public static final String ERASE = "outbox-eraser";

    /** The name that the container knows it by. */
    public String containerName() {
        return "outbox-" + name().toLowerCase(Locale.ROOT);
    }
}
