package org.eeoutbox.config;

import org.jspecify.annotations.Nullable;

/** How to reach one broker. */
public record Broker(
        String url, @Nullable String user, @Nullable String password) {

    /** Leaves out the password, and the URL's parameters, which may hold one. */
    @Override
    public String toString() {
        return url.replaceAll("[?;][^,)]*", "");
    }
}
