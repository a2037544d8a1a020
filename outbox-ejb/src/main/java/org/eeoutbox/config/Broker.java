package org.eeoutbox.config;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How to reach one broker. */
public record Broker(
        String url, @Nullable String user, @Nullable String password) {
    static final String JNDI = "jndi:";

    /** The name of the server's connection factory, if that is what the URL gives. */
    public Optional<String> jndiName() {
        return Optional.of(url).filter(given -> given.startsWith(JNDI)).map(given -> given.substring(JNDI.length()));
    }

    /** Leaves out the password, and the URL's parameters, which may hold one. */
    @Override
    public String toString() {
        return url.replaceAll("[?;][^,)]*", "");
    }
}
