package org.eeoutbox.internal.relay;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.lane.Batch;
import org.eeoutbox.internal.lane.Entries;
import org.eeoutbox.internal.lane.Entries.Slot;
import org.eeoutbox.internal.lane.Entry;
import org.eeoutbox.internal.log.Sizes;
import org.eeoutbox.internal.node.TooLarge;

/** Reads what a lane sends next. No payload is loaded only to be left out, and a read throws {@link TooLarge} rather than pass its limit. */
public final class Batches {
    private static final String HELD = "SELECT log_position, content_position, size_bytes, attempts, state, event_key";

    private static final String NEXT = Entries.SELECT + """
            (SELECT n.*, SUM(size_bytes) OVER (ORDER BY topic, log_position ROWS UNBOUNDED PRECEDING) AS bytes_so_far
               FROM (SELECT * FROM outbox_log%s) n) sized
             WHERE bytes_so_far <= ?""";

    private final Database database;
    private final String sizes;
    private final String next;
    private final String firstOfKeys;
    private final String followersOf;

    public Batches(Database database) {
        this.database = database;

        firstOfKeys = HELD + database.dialect().heldOfTopic("outbox_held_due", Sql.isDue("g.due_at"), "g.due_at")
                + " LIMIT ?";
        followersOf = HELD + HeldRows.laterOfKey(database.dialect()) + " LIMIT ?";
        next = NEXT.formatted(database.dialect().nextOfTopic());
        sizes = "SELECT g.log_position, g.size_bytes FROM outbox_log"
                + database.dialect().nextOfTopic();
    }

    /** Returns the events after the cursor. */
    public Batch fromLog(TopicLane lane, int maxEvents, long maxBytes) {
        return batchOf(lane, database.autoCommit(sql -> afterCursor(sql, lane, maxEvents, maxBytes)));
    }

    /** Decides which of the events after the cursor are not to be sent. */
    Batch batchOf(TopicLane lane, List<Entry> events) {
        var entries = new ArrayList<>(events);
        if (lane.name().isDestination()) {
            // Sent on, a received event could come back to the queue that it came from.
            entries.replaceAll(entry -> entry.received() ? entry.as(Entry.Kind.SKIP) : entry);
        }
        if (lane.holds()) {
            Set<String> keys = entries.stream()
                    .flatMap(entry -> Stream.ofNullable(entry.event().key()))
                    .collect(Collectors.toSet());
            // Once for a key and not for each event: until a vacuum, a look passes over all the rows that the key once
            // had.
            var held =
                    new HashSet<>(database.autoCommit(sql -> database.dialect().heldKeys(sql, lane.key(), keys)));
            entries.replaceAll(entry -> entry.kind() == Entry.Kind.SEND
                            && held.contains(entry.event().key())
                    ? entry.as(Entry.Kind.BEHIND)
                    : entry);
        }
        return new Batch(entries);
    }

    private List<Entry> afterCursor(Sql sql, TopicLane lane, int maxEvents, long maxBytes) throws SQLException {
        String topic = lane.name().topic();
        boolean passesAll = lane.route().kind() == Route.Kind.NONE && !lane.holds();
        if (database.dialect().loadsLazily() && !passesAll) {
            List<Entry> entries = database.dialect()
                    .listGuarded(
                            sql,
                            next,
                            row -> Entries.entry(Slot.of(row.getLong(1), 0), row),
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
        List<Slot> slots = database.dialect()
                .listGuarded(
                        sql,
                        sizes,
                        row -> Slot.of(row.getLong(1), row.getInt(2)),
                        topic,
                        topic,
                        lane.cursor(),
                        maxEvents);
        // H2 shows a commit before writing it. The claim's commit has written everything up to this head.
        slots.removeIf(slot -> slot.position() > lane.head());
        // The last is enough to take the cursor past them all.
        List<Slot> wanted = slots.subList(passesAll ? Math.max(0, slots.size() - 1) : 0, slots.size());
        return Entries.load(sql, Sizes.fitting(wanted, Slot::size, maxBytes));
    }

    /** Returns the events that are due for another attempt, and the ones held behind those that are likely to pass. */
    public Batch fromHeld(TopicLane lane, int maxEvents, long maxBytes) {
        return database.transaction(sql -> {
            List<Slot> firsts = sql.list(firstOfKeys, Batches::heldSlot, lane.key(), maxEvents);
            var slots = new ArrayList<>(firsts);
            int followers = maxEvents / Math.max(1, firsts.size()) - 1;
            for (Slot first : firsts) {
                if (followers > 0 && first.key() != null && !"RETRYING".equals(first.state())) {
                    slots.addAll(sql.list(
                            followersOf,
                            Batches::heldSlot,
                            lane.key(),
                            first.key(),
                            first.key(),
                            first.position(),
                            followers));
                }
            }
            slots.sort(Comparator.comparingLong(Slot::position));
            return new Batch(Entries.load(sql, Sizes.fitting(slots, Slot::size, maxBytes)));
        });
    }

    private static Slot heldSlot(ResultSet row) throws SQLException {
        return new Slot(
                row.getLong(1), row.getLong(2), row.getInt(3), row.getInt(4), row.getString(5), row.getString(6));
    }
}
