package org.eeoutbox.internal.config;

import java.util.Locale;

/** Who logs the console's users in. */
public enum Login {
    /** The console itself, with the users in the settings. */
    OUTBOX,
    CONTAINER,
    /** An OpenID Connect provider, through Jakarta Security. */
    OIDC;

    static Login read(SettingsReader in) {
        return valueOf(in.get("login", "outbox", Values.oneOf("outbox", "container", "oidc"))
                .toUpperCase(Locale.ROOT));
    }
}
