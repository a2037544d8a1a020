package org.eeoutbox.internal.lane;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.rules.RawEvent;

/** Lanes and events of the topic {@code t}, for tests without a database. */
public final class TestLanes {
    private TestLanes() {}

    public static Lane destination(long id, String target) {
        return destination(id, Route.defaultFor("t").to(target), Lane.Stage.ACTIVE, null, 0);
    }

    public static Lane destination(long id, Route route, Lane.Stage stage, String owner, long cursor) {
        return new Lane(
                id,
                Lane.Kind.DESTINATION,
                "t",
                route.label(),
                route,
                false,
                stage,
                owner,
                false,
                0,
                cursor,
                0,
                0,
                100,
                0);
    }

    public static Lane consumer(long id, String name, Lane.Stage stage, String owner) {
        return new Lane(id, Lane.Kind.CONSUMER, "t", name, null, false, stage, owner, false, 0, 0, 0, 0, 100, 0);
    }

    /** Each word is a type's letter and a key, as in "A1 B1 A2". An event's id is its position. */
    static List<Entry> entries(String words) {
        var entries = new ArrayList<Entry>();
        for (String word : words.split(" ")) {
            long position = entries.size() + 1;
            var event = new RawEvent(
                    new UUID(0, position),
                    "t",
                    word.substring(0, 1),
                    "/test",
                    word.substring(1),
                    null,
                    null,
                    null,
                    null,
                    Payload.of("{}", Payload.JSON));
            entries.add(new Entry(position, position, Instant.EPOCH, 0, 2, 0, Entry.Kind.SEND, false, event));
        }
        return entries;
    }
}
