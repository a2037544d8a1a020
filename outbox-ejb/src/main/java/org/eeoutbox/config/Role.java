package org.eeoutbox.config;

import java.util.Locale;

/** What a user may do. Each role includes viewing. */
public enum Role {
    VIEWER,
    READER,
    OPERATOR,
    EDITOR;

    /** Sees states, counts, keys, errors and the audit trail. */
    public static final String VIEW = "outbox-viewer";
    /** Reads payloads and headers. */
    public static final String READ = "outbox-reader";
    /** Replays, discards, pauses and resumes. */
    public static final String OPERATE = "outbox-operator";
    /** Replaces a parked event's content. */
    public static final String EDIT = "outbox-editor";

    /** The name that the container knows it by. */
    public String containerName() {
        return "outbox-" + name().toLowerCase(Locale.ROOT);
    }
}
