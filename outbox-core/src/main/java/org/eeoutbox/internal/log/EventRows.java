package org.eeoutbox.internal.log;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/** Reads an event from a row of the log or of the pending table. */
public final class EventRows {
    private EventRows() {}

    public static @Nullable Payload payload(ResultSet row) throws SQLException {
        String text = row.getString("payload");
        byte[] bytes = row.getBytes("payload_bytes");
        String contentType = row.getString("content_type");
        if (text != null) {
            return bytes == null ? Payload.of(text, contentType) : null;
        }
        return bytes == null ? null : Payload.of(bytes, contentType);
    }

    public static RawEvent event(ResultSet row) throws SQLException {
        return new RawEvent(
                Sql.id(row),
                row.getString("topic"),
                row.getString("event_type"),
                row.getString("source"),
                row.getString("event_key"),
                row.getString("tenant"),
                row.getString("payload_version"),
                row.getString("traceparent"),
                row.getString("headers"),
                payload(row));
    }
}
