package org.eeoutbox.internal.lane;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.log.EventRows;
import org.eeoutbox.internal.log.Sizes;
import org.eeoutbox.internal.node.TooLarge;

/** Loads the entries of a batch from the log. */
public final class Entries {
    /** The start of a query for what {@link #entry} reads. */
    public static final String SELECT = """
            SELECT log_position, event_id, topic, event_type, event_key, tenant, source, payload_version, traceparent,
                   content_type, headers, payload, payload_bytes, created_at, replaces, erased_at, size_bytes, logged_at, origin FROM\s""";

    /** An entry without its content, which is in the log row at {@code content}. */
    public record Slot(long position, long content, int size, int attempts, boolean skipped) {
        public static Slot of(long position, int size) {
            return new Slot(position, position, size, 0, false);
        }
    }

    private Entries() {}

    /** The slots are in position order. It throws {@link TooLarge} if not even the first fits. */
    public static List<Entry> load(Sql sql, List<Slot> all, long maxBytes) throws SQLException {
        List<Slot> slots = Sizes.fitting(all, Slot::size, maxBytes);
        var rows = new HashMap<Long, Entry>();
        sql.each(
                SELECT + "outbox_log WHERE log_position = ANY (?)",
                row -> rows.put(row.getLong("log_position"), entry(row)),
                Sql.longs(slots.stream().map(Slot::content).toList()));
        var entries = new ArrayList<Entry>(slots.size());
        for (Slot slot : slots) {
            Entry row = rows.get(slot.content());
            if (row == null) {
                // Going on would let later events of a key pass the missing one.
                throw new OutboxException("Unsent events have been deleted from outbox_log; restore them");
            }
            entries.add(row.in(slot));
        }
        return entries;
    }

    /** Reads a log row in its own place, where a correction is skipped. */
    public static Entry entry(ResultSet row) throws SQLException {
        long position = row.getLong("log_position");
        boolean correction = row.getObject("replaces") != null;
        Instant time = Sql.instant(row, "created_at");
        return new Entry(
                position,
                position,
                time,
                // A correction has its original's time.
                Sql.micros(correction ? Sql.instant(row, "logged_at") : time),
                row.getInt("size_bytes"),
                0,
                correction || row.getObject("erased_at") != null ? Entry.Kind.SKIP : Entry.Kind.SEND,
                row.getString("origin") != null,
                EventRows.event(row));
    }
}
