package org.eeoutbox.internal.lane;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.node.TooLarge;
import org.jspecify.annotations.Nullable;

/** Reads what a lane delivers next. No payload is loaded only to be left out, and a read throws {@link TooLarge} rather than pass its limit. */
public final class Batches {
    private static final String HELD = "SELECT log_position, content_position, size_bytes, attempts, state, event_key";
    private static final String NEXT = Entries.SELECT + """
            (SELECT n.*, SUM(size_bytes) OVER (ORDER BY topic, log_position ROWS UNBOUNDED PRECEDING) AS bytes_so_far
               FROM (SELECT * FROM outbox_log%s) n) sized
             WHERE bytes_so_far <= ?""";

    private final Database database;
    private final Dialect dialect;
    private final String sizes;
    private final String next;
    private final String firstOfKeys;
    private final String followersOf;

    /** The key is null unless the rows behind this one are likely to pass with it. */
    private record HeldSlot(Entries.Slot slot, @Nullable String key) {}

    public Batches(Database database) {
        this.database = database;
        dialect = database.dialect();
        firstOfKeys = HELD + dialect.heldOfLane("outbox_held_due", Sql.isDue("g.due_at"), "g.due_at") + " LIMIT ?";
        followersOf = HELD + HeldRows.laterOfKey(dialect) + " LIMIT ?";
        next = NEXT.formatted(dialect.nextOfTopic());
        sizes = "SELECT g.log_position, g.size_bytes FROM outbox_log" + dialect.nextOfTopic();
    }

    /** Returns the events after a position. */
    public Batch fromLog(DueLane due, long after, int maxEvents, long maxBytes) {
        return batchOf(due, database.autoCommit(sql -> entries(sql, due, after, maxEvents, maxBytes)));
    }

    /** Decides which of the events after the cursor are not to be delivered now. */
    public Batch batchOf(DueLane due, List<Entry> events) {
        var entries = new ArrayList<>(events);
        if (!due.lane().kind().getsReceived()) {
            entries.replaceAll(entry -> entry.received() ? entry.as(Entry.Kind.SKIP) : entry);
        }
        if (due.holds()) {
            Set<String> keys = entries.stream()
                    .flatMap(entry -> Stream.ofNullable(entry.orderKey()))
                    .collect(Collectors.toSet());
            // Once for a key and not for each event: until a vacuum, a look passes over all the rows that the key once
            // had.
            var held = new HashSet<>(
                    database.autoCommit(sql -> dialect.heldKeys(sql, due.lane().id(), keys)));
            entries.replaceAll(entry -> held.contains(entry.orderKey()) ? entry.as(Entry.Kind.BEHIND) : entry);
        }
        return Batch.ofLog(entries);
    }

    private List<Entry> entries(Sql sql, DueLane due, long after, int maxEvents, long maxBytes) throws SQLException {
        Lane lane = due.lane();
        String topic = lane.topic();
        boolean passesAll = lane.endsInLog() && !due.holds();
        Map<Long, Entries.Slot> corrected = after < lane.rewoundThrough()
                ? Corrections.of(sql, lane.id(), after + 1, lane.rewoundThrough())
                : Map.of();
        if (dialect.loadsLazily() && !passesAll && corrected.isEmpty()) {
            List<Entry> entries =
                    dialect.listGuarded(sql, next, Entries::entry, topic, topic, after, maxEvents, maxBytes);
            entries.sort(Comparator.comparingLong(Entry::position));
            // Nothing has come if the first is too large, which the other way finds out.
            if (!entries.isEmpty()) {
                return entries;
            }
        }
        List<Entries.Slot> slots = dialect.listGuarded(
                sql, sizes, row -> Entries.Slot.of(row.getLong(1), row.getInt(2)), topic, topic, after, maxEvents);
        // H2 shows a commit before writing it. The claim's commit has written everything up to this head.
        slots.removeIf(slot -> slot.position() > due.head());
        slots.replaceAll(slot -> corrected.getOrDefault(slot.position(), slot));
        // The last is enough to take the cursor past them all.
        return Entries.load(sql, slots.subList(passesAll ? Math.max(0, slots.size() - 1) : 0, slots.size()), maxBytes);
    }

    /** Returns the events that are due for another attempt, and the ones held behind those that are likely to pass. */
    public Batch fromHeld(Lane lane, int maxEvents, long maxBytes) {
        return database.transaction(sql -> {
            List<HeldSlot> firsts = sql.list(firstOfKeys, Batches::heldSlot, lane.id(), maxEvents);
            var slots = new ArrayList<Entries.Slot>();
            int followers = maxEvents / Math.max(1, firsts.size()) - 1;
            for (HeldSlot first : firsts) {
                slots.add(first.slot());
                if (followers > 0 && first.key() != null) {
                    slots.addAll(sql.list(
                            followersOf,
                            row -> heldSlot(row).slot(),
                            lane.id(),
                            first.key(),
                            first.key(),
                            first.slot().position(),
                            followers));
                }
            }
            slots.sort(Comparator.comparingLong(Entries.Slot::position));
            return Batch.ofHeld(Entries.load(sql, slots, maxBytes));
        });
    }

    private static HeldSlot heldSlot(ResultSet row) throws SQLException {
        String state = row.getString(5);
        return new HeldSlot(
                new Entries.Slot(
                        row.getLong(1), row.getLong(2), row.getInt(3), row.getInt(4), state.equals("DISCARDED")),
                state.equals("RETRYING") ? null : row.getString(6));
    }
}
