package org.eeoutbox.internal.web.feed;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.feed.Feed;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Times;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.status.Scope;
import org.jspecify.annotations.Nullable;

/** What a reader asks for. */
record FeedQuery(Parameters query, Scope scope, int limit, Duration timeout) {
    private static final List<String> KEPT = List.of("topic", "type", "tenant", "limit", "timeout");
    private static final int DEFAULT_LIMIT = 500;

    /** Below the minute after which proxies commonly end a silent request. */
    private static final long MAX_WAIT_MILLIS = 55_000;

    static FeedQuery of(@Nullable String text, Scope allowed) {
        Parameters query = Parameters.ofQuery(text).only(KEPT, "after", "lastEventId", "from");
        long limit = query.number("limit", DEFAULT_LIMIT);
        if (limit == 0) {
            throw new OutboxException("The limit must be 1 or more");
        }
        return new FeedQuery(
                query,
                allowed.narrow(new Scope(query.topics("topic"), query.names("type"), query.names("tenant"))),
                (int) Math.min(limit, Feed.MAX_EVENTS),
                Duration.ofMillis(Math.min(query.number("timeout", 0), MAX_WAIT_MILLIS)));
    }

    Feed.Cursor start(Feed feed) {
        String after = query.text("after");
        String id = query.text("lastEventId");
        String from = query.text("from");
        if (Stream.of(after, id, from).filter(Objects::nonNull).count() > 1) {
            throw new OutboxException("Give only one of after, lastEventId and from");
        }
        if (from != null) {
            return feed.from(scope, Times.parse("from", from, null));
        }
        if (id != null) {
            return feed.after(scope, EventIds.require(id));
        }
        if (after == null) {
            return feed.earliest(scope);
        }
        if (after.equalsIgnoreCase("head")) {
            return feed.head();
        }
        if (givesPosition()) {
            return new Feed.Cursor(Long.parseLong(after), Feed.Reader.BY_POSITION);
        }
        return feed.after(
                scope,
                EventIds.parse(after)
                        .orElseThrow(() -> new OutboxException(
                                "after is " + Text.quote(after) + "; write a sequence, an event id or head")));
    }

    boolean givesPosition() {
        String after = query.text("after");
        return after != null && after.matches("0?\\d{1,18}");
    }

    /** The query of the page that follows a position. */
    String next(long position) {
        String kept = query.query(KEPT);
        return "after=" + Wire.sequence(position) + (kept.isEmpty() ? "" : "&" + kept);
    }
}
