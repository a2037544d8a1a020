package org.eeoutbox.internal.lane;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.status.State;
import org.jspecify.annotations.Nullable;

/**
 * What lanes have recorded of some events.
 *
 * <p>A healthy event's row is never updated, so its state is derived: from its held row, from how a held row was resolved,
 * or else from the first time that the lane's cursor passed it.
 */
public final class LaneHistory {
    private final Map<Place, Standing> exceptions = new HashMap<>();

    /** An event on one lane. The error is that of its last attempt, while it is retrying or parked. */
    public record Standing(
            State state,
            boolean hasHeldRow,
            @Nullable Instant dueAt,
            @Nullable Instant resolvedAt,
            @Nullable String error) {
        public static Standing resolved(State state, @Nullable Instant at) {
            return new Standing(state, false, null, at, null);
        }
    }

    private record Place(long position, long lane) {}

    /** Read the lanes before this, and their passes after it, so that an event which is on its way is not missed. */
    public LaneHistory(Sql sql, List<Long> positions) throws SQLException {
        sql.each(
                "SELECT * FROM outbox_held WHERE log_position = ANY (?)",
                row -> exceptions.put(place(row), held(row)),
                Sql.longs(positions));
        sql.each(
                "SELECT * FROM outbox_resolved WHERE log_position = ANY (?)",
                row -> exceptions.put(
                        place(row),
                        Standing.resolved(State.valueOf(row.getString("outcome")), Sql.instant(row, "resolved_at"))),
                Sql.longs(positions));
    }

    /** Returns nothing if the event is not for the lane. One from before its start is, if the lane has taken over its held row. */
    public Optional<Standing> on(Lane lane, Passes passes, long position, boolean received) {
        Standing exception = exceptions.get(new Place(position, lane.id()));
        if (exception != null || !lane.gets(position, received)) {
            return Optional.ofNullable(exception);
        }
        Optional<Passes.Pass> pass = position > lane.cursor() ? Optional.empty() : passes.of(position);
        return Optional.of(pass.map(passed -> Standing.resolved(passed.outcome(), passed.at()))
                .orElse(Standing.resolved(State.WAITING, null)));
    }

    private static Place place(ResultSet row) throws SQLException {
        return new Place(row.getLong("log_position"), row.getLong("lane_id"));
    }

    private static Standing held(ResultSet row) throws SQLException {
        State state = State.valueOf(row.getString("state"));
        return new Standing(
                state,
                true,
                state == State.RETRYING ? Sql.instant(row, "due_at") : null,
                null,
                state == State.RETRYING || state == State.PARKED ? row.getString("error") : null);
    }
}
