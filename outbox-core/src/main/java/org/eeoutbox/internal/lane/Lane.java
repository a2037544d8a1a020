package org.eeoutbox.internal.lane;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.State;
import org.jspecify.annotations.Nullable;

/**
 * A cursor in one topic's events, and where those go, as it was stored when it was read.
 *
 * @param target a consumer's name, or a destination as the settings spell it
 * @param route null for a consumer
 * @param qualified whether its name has its transport, since another lane of the topic has the same target
 * @param owner the application that has declared it; null for a topic's default destination
 * @param start the events up to this position came before it
 * @param cursor the last position that has been delivered or given a held row
 * @param rewoundThrough events up to this position may have marks and corrections before the cursor comes to them
 * @param revision how often erasures and rewinds have touched it; what was read before the last is out of date
 * @param batchLimit the most events to deliver at once, if that has been lowered
 * @param stalls how many turns in a row have ended in a stall
 */
public record Lane(
        long id,
        Kind kind,
        String topic,
        String target,
        @Nullable Route route,
        boolean qualified,
        Stage stage,
        @Nullable String owner,
        boolean paused,
        long start,
        long cursor,
        long rewoundThrough,
        long revision,
        int batchLimit,
        int stalls) {
    /** The transport of a left-over destination that an earlier format has stored without one. */
    public static final String UNKNOWN_TRANSPORT = "(unknown)";

    /** Each has a {@link LaneDriver}, and workers of its own. */
    public enum Kind {
        DESTINATION(Duty.SEND),
        CONSUMER(Duty.APPLY),
        RESEND(Duty.RESEND);

        private final Duty duty;

        Kind(Duty duty) {
            this.duty = duty;
        }

        public Duty duty() {
            return duty;
        }

        /** Whether it goes on with each new event, and is listed in the status. */
        public boolean followsLog() {
            return this != RESEND;
        }

        /** Sent on, a received event could come back to the queue that it came from. */
        public boolean getsReceived() {
            return this == CONSUMER;
        }
    }

    public enum Stage {
        ACTIVE,
        /** The running release lacks it. It keeps its place and its events, for a rollback. */
        LEFT_OVER,
        /** It was removed or is finished, and is kept only for the history of its events. */
        ENDED
    }

    public static Lane of(ResultSet row) throws SQLException {
        var kind = Kind.valueOf(row.getString("kind"));
        int batchLimit = row.getInt("batch_limit");
        return new Lane(
                row.getLong("id"),
                kind,
                row.getString("topic"),
                row.getString("target"),
                kind == Kind.CONSUMER ? null : RouteColumns.read(row),
                row.getBoolean("qualified"),
                Stage.valueOf(row.getString("state")),
                row.getString("owner"),
                row.getBoolean("is_paused"),
                row.getLong("start_position"),
                row.getLong("cursor_position"),
                row.getLong("rewound_through"),
                row.getLong("revision"),
                batchLimit == 0 ? Integer.MAX_VALUE : batchLimit,
                row.getInt("stalls"));
    }

    /** What operators know it by. */
    public Endpoint endpoint() {
        return route == null
                ? Endpoint.consumer(target)
                : Endpoint.destination(qualified ? target + "@" + route.transport() : target);
    }

    public boolean is(Kind wanted) {
        return kind == wanted;
    }

    public boolean isActive() {
        return stage == Stage.ACTIVE;
    }

    /** Whether operators see it among its topic's lanes. */
    public boolean isListed() {
        return kind.followsLog() && stage != Stage.ENDED;
    }

    /** Whether its route has no destination. */
    public boolean endsInLog() {
        return route != null && route.kind() == Route.Kind.NONE;
    }

    /** What an event is once the lane has delivered it. */
    public State delivered() {
        return endsInLog() ? State.LOGGED : State.SENT;
    }

    /** Whether an event of its topic is or was for this lane. */
    public boolean gets(long position, boolean received) {
        return position > start && (stage != Stage.ENDED || position <= cursor) && (!received || kind.getsReceived());
    }

    /** For a log line or a trouble. */
    @Override
    public String toString() {
        return name(topic, (kind.followsLog() ? "" : "resend to ") + endpoint());
    }

    /** The same for any part of a topic. */
    public static String name(String topic, Object part) {
        return Text.quote(topic) + " (" + Text.line(part.toString(), 300) + ")";
    }
}
