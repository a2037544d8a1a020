package org.eeoutbox.internal.lane;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.log.EventRows;
import org.jspecify.annotations.Nullable;

/** Loads the entries of a batch from the log. */
public final class Entries {
    /** The start of a query for what {@link #entry} reads. */
    public static final String SELECT = """
            SELECT log_position, event_id, topic, event_type, event_key, tenant, source, payload_version, traceparent,
                   content_type, headers, payload, payload_bytes, created_at, replaces, erased_at, size_bytes, logged_at, origin FROM\s""";

    /** An entry without its content. The state is null unless it has a held row. */
    public record Slot(
            long position,
            long content,
            int size,
            int attempts,
            @Nullable String state,
            @Nullable String key) {
        public static Slot of(long position, int size) {
            return new Slot(position, position, size, 0, null, null);
        }
    }

    private Entries() {}

    public static List<Entry> load(Sql sql, List<Slot> slots) throws SQLException {
        Map<Long, Slot> byContent = slots.stream().collect(Collectors.toMap(Slot::content, slot -> slot));
        List<Entry> entries = sql.list(
                SELECT + "outbox_log WHERE log_position = ANY (?)",
                row -> entry(requireNonNull(byContent.get(row.getLong("log_position"))), row),
                Sql.longs(byContent.keySet()));
        if (entries.size() != slots.size()) {
            // Going on would let later events of a key pass the missing one.
            throw new OutboxException("Unsent events have been deleted from outbox_log; restore them");
        }
        entries.sort(Comparator.comparingLong(Entry::position));
        return entries;
    }

    public static Entry entry(Slot slot, ResultSet row) throws SQLException {
        Entry.Kind kind;
        if (row.getObject("erased_at") != null) {
            kind = Entry.Kind.SKIP;
        } else if (slot.state() != null) {
            kind = slot.state().equals("DISCARDED") ? Entry.Kind.SKIP : Entry.Kind.SEND;
        } else if (row.getObject("replaces") != null) {
            kind = Entry.Kind.SKIP;
        } else {
            kind = Entry.Kind.SEND;
        }
        Instant time = Sql.instant(row, "created_at");
        // A correction has its original's time.
        Instant made = row.getObject("replaces") == null ? time : Sql.instant(row, "logged_at");
        long stamp = Sql.micros(made);
        return new Entry(
                slot.position(),
                slot.content(),
                time,
                stamp,
                row.getInt("size_bytes"),
                slot.attempts(),
                kind,
                row.getString("origin") != null,
                EventRows.event(row));
    }
}
