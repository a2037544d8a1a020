package org.eeoutbox.internal.tail;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What to tail.
 *
 * @param table with its schema, or a collection with its database
 * @param url a JDBC or a MongoDB URL
 * @param connector the file with the settings of a Debezium connector
 * @param offset where that connector stopped, as JSON
 * @param poolUrl that of the outbox's own database, for where neither the URL nor the connector names one
 */
public record TailSettings(
        String name,
        String table,
        @Nullable String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable Path connector,
        @Nullable String offset,
        String poolUrl,
        String poolUser) {
    /** The full name of one of the capture's settings. */
    public String key(String attribute) {
        return "outbox.capture." + name + "." + attribute;
    }

    /** Leaves out the password and the URLs, which may hold one. */
    @Override
    public String toString() {
        return "TailSettings[" + name + "]";
    }
}
