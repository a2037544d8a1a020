package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.feed.Feed;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.log.LogPage;
import org.eeoutbox.internal.log.Logged;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.Scope;

/** Reads the feed through any node, and misses nothing unless it is told. A restore does not take it back. */
final class FeedReader {
    private final World world;
    private final Scope scope;
    private final String token;

    /** The position at which it read each event or correction, or was told that this is gone. */
    private final Map<Version, Long> read = new HashMap<>();

    private long cursor;
    private boolean reading;
    private boolean toldOfRemoval;

    /** It has read past what a restore has kept, and has not been told yet. */
    private boolean misled;

    /** Its token has been restored since its last page, so the feed may rightly doubt even a good cursor. */
    private boolean restored;

    /** The correction is null for the event as it was published. */
    private record Version(UUID id, String correction) {}

    FeedReader(World world) {
        this.world = world;
        scope = world.chance.random.nextBoolean() ? Scope.ALL : new Scope(Set.of("a"), null, null);
        token = world.store.tokens().create("reader", scope, World.OPERATOR);
    }

    void poll(SimulatedNode node) {
        if (!reading && node.canRun()) {
            reading = true;
            node.run(() -> poll(node, world.chance.pick(List.of(2, 20))));
            reading = false;
        }
    }

    /** Takes the steps of a request with a token. Returns whether there may be more. */
    private boolean poll(SimulatedNode node, int limit) {
        var feed = new Feed(node.store.log(), node.store.tokens(), Runnable::run);
        try (Memory.Share memory = new Memory().share()) {
            Tokens.Holder holder = feed.holder(token).orElseThrow();
            var from = new Feed.Cursor(cursor, Feed.Reader.BY_POSITION);
            LogPage page = feed.readAs(holder, cursor, scope, from, limit, memory);
            assertThat(misled)
                    .as("Gapless feed: a cursor from before a restore is accepted")
                    .isFalse();
            restored = false;
            page.events().forEach(this::take);
            cursor = page.through();
            return cursor < page.head();
        } catch (HistoryGone gone) {
            goOn(gone);
        } catch (DatabaseException outage) {
            world.journal.add("the feed is down");
        } catch (OutboxException pastTheHead) {
            assertThat(misled).as(pastTheHead.getMessage()).isTrue();
        }
        return true;
    }

    private void take(Logged row) {
        Event event = world.oracle.event(row.event().id());
        world.chance.note("feed read", event + " at " + row.position());
        assertThat(row.position()).as("the feed's next position").isGreaterThan(cursor);
        cursor = row.position();
        assertThat(isInFeed(event)).as("%s belongs in the feed", event).isTrue();
        if (row.erased()) {
            assertThat(event.erased).as("%s was erased", event).isTrue();
        } else {
            assertThat(row.event().payload().text())
                    .as("what the feed has of %s", event)
                    .isIn(row.replaces() == null ? List.of(event.payload) : event.corrections);
            assertThat(event.dueMillis).as("when %s is due", event).isLessThanOrEqualTo(world.database.millis());
        }
        if (row.replaces() == null) {
            assertThat(read.put(new Version(event.id, null), cursor))
                    .as("where the feed had %s before", event)
                    .isNull();
            // An erasure has a delayed event fall due at that moment, and so changes its place.
            assertThat(world.oracle.events().stream()
                            .filter(other -> !event.erased && !other.erased)
                            .filter(other -> other.isBefore(event) && isUnread(other, null)))
                    .as("Gapless feed: the unread events before %s", event)
                    .isEmpty();
        } else if (!row.erased()) {
            read.put(new Version(event.id, row.event().payload().text()), cursor);
        }
    }

    private boolean isInFeed(Event event) {
        return event.exists() && !event.received && scope.has(event.topic, event.type, null);
    }

    private boolean isUnread(Event event, String correction) {
        return isInFeed(event) && !read.containsKey(new Version(event.id, correction));
    }

    private void goOn(HistoryGone gone) {
        long after = gone.earliest() - 1;
        if (after < cursor) {
            world.chance.note("feed told of a restore", gone.getMessage());
            assertThat(restored).as(gone.getMessage()).isTrue();
            misled = false;
            read.values().removeIf(position -> position > after);
            if (toldOfRemoval) {
                // What it gave up was noted at the end of that removal, which the restore may have undone.
                giveUpThrough(after);
            }
        } else {
            world.chance.note("feed told of a removal", gone.getMessage());
            assertThat(world.oracle.retentionHasRun && !misled)
                    .as(gone.getMessage())
                    .isTrue();
            toldOfRemoval = true;
            giveUpThrough(after);
        }
        cursor = after;
    }

    /** Only the tables can say which of the events that it has not read are still to come. */
    private void giveUpThrough(long position) {
        List<String> ahead = world.database.run(
                "SELECT event_id FROM outbox_log WHERE log_position > ? AND replaces IS NULL", position);
        List<String> pending = world.database.run("SELECT event_id FROM outbox_pending");
        List<String> payloads = world.database.run("SELECT payload FROM outbox_log WHERE log_position > ?", position);
        for (Event event : world.oracle.events()) {
            if (isInFeed(event) && !ahead.contains(event.id.toString()) && !pending.contains(event.id.toString())) {
                read.putIfAbsent(new Version(event.id, null), position);
            }
            event.corrections.stream()
                    .filter(correction -> !payloads.contains(correction))
                    .forEach(correction -> read.putIfAbsent(new Version(event.id, correction), position));
        }
    }

    /** Returns what tells the checks of a restore to this moment. The reader itself hears of it only from the feed. */
    Runnable backUp() {
        long head = world.store.log().head();
        return () -> {
            restored = true;
            misled |= cursor > head;
            read.values().removeIf(position -> position > head);
        };
    }

    void checkHasReadAll() {
        for (int polls = 0; poll(world.nodes.get(0), 100); polls++) {
            assertThat(polls).as("polls to the feed's end").isLessThan(20);
        }
        for (Event event : world.oracle.events()) {
            assertThat(isUnread(event, null))
                    .as("Gapless feed: %s is missed", event)
                    .isFalse();
            assertThat(event.corrections)
                    .as("the corrections of %s that the feed lacks", event)
                    .noneMatch(correction -> !event.erased && isUnread(event, correction));
        }
    }
}
