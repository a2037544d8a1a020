package org.eeoutbox.internal.release;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.status.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code outbox_receiver}, as far as releases concern it.
 *
 * @param active false if it is left over
 * @param owner the application that has declared it
 */
public record ReceiverState(
        long id,
        String topic,
        String name,
        String address,
        boolean active,
        @Nullable String owner) {
    public static ReceiverState of(ResultSet row) throws SQLException {
        return new ReceiverState(
                row.getLong("id"),
                row.getString("topic"),
                row.getString("name"),
                row.getString("address"),
                row.getString("state").equals("ACTIVE"),
                row.getString("owner"));
    }

    public static List<ReceiverState> where(Sql sql, Where which) throws SQLException {
        return sql.list(
                "SELECT * FROM outbox_receiver WHERE " + which + " ORDER BY id", ReceiverState::of, which.values());
    }

    @Override
    public String toString() {
        return Lane.name(topic, Endpoint.receiver(name));
    }
}
