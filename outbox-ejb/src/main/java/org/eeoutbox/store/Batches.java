package org.eeoutbox.store;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/** Reads what a lane sends next. No payload is loaded only to be left out, and a read throws {@link TooLarge} rather than pass its limit. */
public final class Batches {
    private static final String HELD = "SELECT log_position, content_position, size_bytes, attempts, state, event_key";

    private static final String ENTRIES = """
            SELECT log_position, event_id, topic, event_type, event_key, tenant, source, payload_version, traceparent,
                   content_type, headers, payload, payload_bytes, created_at, replaces, erased_at, size_bytes,
                   logged_at FROM\s""";

    private static final String NEXT = ENTRIES + """
            (SELECT n.*, SUM(size_bytes) OVER (ORDER BY topic, log_position ROWS UNBOUNDED PRECEDING) AS bytes_so_far
               FROM (SELECT * FROM outbox_log%s) n) sized
             WHERE bytes_so_far <= ?""";

    private final Database database;
    private final String sizes;
    private final String next;
    private final String firstOfKeys;
    private final String followersOf;

    /** An entry without its content. The state is null unless it has a held row. */
    record Slot(
            long position,
            long content,
            int size,
            int attempts,
            @Nullable String state,
            @Nullable String key) {
        static Slot of(long position, int size) {
            return new Slot(position, position, size, 0, null, null);
        }
    }

    Batches(Database database) {
        this.database = database;

        firstOfKeys = HELD + database.dialect().heldOfTopic("outbox_held_due", Sql.isDue("g.due_at"), "g.due_at")
                + " LIMIT ?";
        followersOf = HELD + HeldRows.laterOfKey(database.dialect()) + " LIMIT ?";
        next = NEXT.formatted(database.dialect().nextOfTopic());
        sizes = "SELECT g.log_position, g.size_bytes FROM outbox_log"
                + database.dialect().nextOfTopic();
    }

    /** Returns the events after the cursor. */
    public Batch fromLog(Lane lane, int maxEvents, long maxBytes) {
        return database.autoCommit(sql -> {
            List<Entry> entries = afterCursor(sql, lane, maxEvents, maxBytes);
            if (lane.holds()) {
                Set<String> keys = entries.stream()
                        .flatMap(entry -> Stream.ofNullable(entry.event().key()))
                        .collect(Collectors.toSet());
                // Once for a key and not for each event: until a vacuum, a look passes over all the rows that the key
                // once had.
                var held = new HashSet<>(database.dialect().heldKeys(sql, lane.topic(), keys));
                entries.replaceAll(entry -> entry.kind() == Entry.Kind.SEND
                                && held.contains(entry.event().key())
                        ? entry.as(Entry.Kind.BEHIND)
                        : entry);
            }
            return new Batch(false, entries);
        });
    }

    private List<Entry> afterCursor(Sql sql, Lane lane, int maxEvents, long maxBytes) throws SQLException {
        String topic = lane.topic();
        if (database.dialect().loadsLazily()) {
            List<Entry> entries = database.dialect()
                    .listGuarded(
                            sql,
                            next,
                            row -> entry(Slot.of(row.getLong(1), 0), row),
                            topic,
                            topic,
                            lane.cursor(),
                            maxEvents,
                            maxBytes);
            entries.sort(Comparator.comparingLong(Entry::position));
            // Nothing has come if the first is too large, which the other way finds out.
            if (!entries.isEmpty()) {
                return entries;
            }
        }
        List<Slot> slots =
                sql.list(sizes, row -> Slot.of(row.getLong(1), row.getInt(2)), topic, topic, lane.cursor(), maxEvents);
        // H2 shows a commit before writing it. The claim's commit has written everything up to this head.
        slots.removeIf(slot -> slot.position() > lane.head());
        return load(sql, fitting(slots, Slot::size, maxBytes));
    }

    /** Returns the events that are due for another attempt, and the ones held behind those that are likely to pass. */
    public Batch fromHeld(Lane lane, int maxEvents, long maxBytes) {
        return database.transaction(sql -> {
            List<Slot> firsts = sql.list(firstOfKeys, Batches::heldSlot, lane.topic(), maxEvents);
            var slots = new ArrayList<>(firsts);
            int followers = maxEvents / Math.max(1, firsts.size()) - 1;
            for (Slot first : firsts) {
                if (followers > 0 && first.key() != null && !"RETRYING".equals(first.state())) {
                    slots.addAll(sql.list(
                            followersOf,
                            Batches::heldSlot,
                            lane.topic(),
                            first.key(),
                            first.key(),
                            first.position(),
                            followers));
                }
            }
            slots.sort(Comparator.comparingLong(Slot::position));
            return new Batch(true, load(sql, fitting(slots, Slot::size, maxBytes)));
        });
    }

    /** Returns the first items that together stay within the limit. */
    static <T> List<T> fitting(List<T> items, ToIntFunction<T> size, long maxBytes) {
        int count = 0;
        for (long bytes = 0; count < items.size(); count++) {
            bytes += size.applyAsInt(items.get(count));
            if (bytes > maxBytes) {
                break;
            }
        }
        if (count == 0 && !items.isEmpty()) {
            throw new TooLarge(size.applyAsInt(items.get(0)));
        }
        return items.subList(0, count);
    }

    /** Returns the first items up to the one that reaches the limit, so that an item of any size gets its turn. */
    static <T> List<T> within(List<T> items, ToIntFunction<T> size, long maxBytes) {
        int count = 0;
        for (long bytes = 0; count < items.size() && bytes < maxBytes; count++) {
            bytes += size.applyAsInt(items.get(count));
        }
        return items.subList(0, count);
    }

    static List<Entry> load(Sql sql, List<Slot> slots) throws SQLException {
        Map<Long, Slot> byContent = slots.stream().collect(Collectors.toMap(Slot::content, slot -> slot));
        List<Entry> entries = sql.list(
                ENTRIES + "outbox_log WHERE log_position = ANY (?)",
                row -> entry(requireNonNull(byContent.get(row.getLong("log_position"))), row),
                Sql.longs(byContent.keySet()));
        if (entries.size() != slots.size()) {
            // Going on would let later events of a key pass the missing one.
            throw new OutboxException("Unsent events have been deleted from outbox_log; restore them");
        }
        entries.sort(Comparator.comparingLong(Entry::position));
        return entries;
    }

    private static Entry entry(Slot slot, ResultSet row) throws SQLException {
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
        long stamp = made.getEpochSecond() * 1_000_000 + made.getNano() / 1000;
        return new Entry(
                slot.position(),
                slot.content(),
                time,
                stamp,
                row.getInt("size_bytes"),
                slot.attempts(),
                kind,
                event(row));
    }

    static @Nullable Payload payload(ResultSet row) throws SQLException {
        String text = row.getString("payload");
        byte[] bytes = row.getBytes("payload_bytes");
        String contentType = row.getString("content_type");
        if (text != null) {
            return bytes == null ? Payload.of(text, contentType) : null;
        }
        return bytes == null ? null : Payload.of(bytes, contentType);
    }

    static RawEvent event(ResultSet row) throws SQLException {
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

    private static Slot heldSlot(ResultSet row) throws SQLException {
        return new Slot(
                row.getLong(1), row.getLong(2), row.getInt(3), row.getInt(4), row.getString(5), row.getString(6));
    }
}
