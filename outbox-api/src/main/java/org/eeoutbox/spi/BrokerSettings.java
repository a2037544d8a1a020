package org.eeoutbox.spi;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to reach one broker.
 *
 * @param url with its scheme in lower case
 * @param sendTimeout the time that a batch has, after which the relay closes its connection
 */
public record BrokerSettings(
        String url, @Nullable String user, @Nullable String password, Duration sendTimeout) {
    /** Leaves out the password and the URL, which may hold one. */
    @Override
    public String toString() {
        return "BrokerSettings[" + user + "]";
    }
}
