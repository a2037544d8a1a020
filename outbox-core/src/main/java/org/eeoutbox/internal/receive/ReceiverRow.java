package org.eeoutbox.internal.receive;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import org.eeoutbox.internal.config.ReceiverSettings;
import org.eeoutbox.internal.jdbc.Assignments;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Lease;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.lane.Stall;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.log.Origins;
import org.eeoutbox.status.Endpoint;
import org.jspecify.annotations.Nullable;

/** A receiver's row. Its lease lets one node at a time receive, which is what keeps the order. */
public record ReceiverRow(Database database, ReceiverSettings receiver, String node, Duration length) {
    private static final Lease LEASE = new Lease("outbox_receiver");

    /** This node's lease, and where the last node got to. */
    record Taken(UUID token, @Nullable String position, int stalls) {}

    /** How the topic's consumers stand. */
    enum Room {
        ENOUGH,
        FAR_BEHIND,
        NO_CONSUMER
    }

    /** A receiver that is given another source is another row, so that a rollback finds its position. */
    private Where row() {
        return new Where(
                "topic = ? AND name = ? AND address = ?", receiver.topic(), receiver.name(), receiver.address());
    }

    Optional<Taken> claim() {
        UUID token = UUID.randomUUID();
        return database.autoCommit(sql -> LEASE.take(
                        sql,
                        row().and(Stall.MAY_RUN),
                        Lease.heldBy(token, length).set("node = ?", node))
                ? read(sql, found -> new Taken(token, found.getString("resume_at"), found.getInt("stalls")), row())
                : Optional.empty());
    }

    /** Returns false if the receiver was paused or taken over. If the source has answered, that ends a stall. */
    boolean renew(Taken lease, boolean answered) {
        Assignments changes = Lease.heldBy(lease.token(), length).set("turned_at = CURRENT_TIMESTAMP");
        return database.autoCommit(sql -> LEASE.write(
                sql,
                row().and("state = 'ACTIVE' AND NOT is_paused"),
                lease.token(),
                answered ? Stall.cleared(changes) : changes));
    }

    void stall(Taken lease, Stall stall) {
        Assignments changes = stall.stored(new Assignments().set("turned_at = CURRENT_TIMESTAMP"));
        database.autoCommit(sql -> LEASE.write(sql, row(), lease.token(), changes));
    }

    void release(Taken lease) {
        database.autoCommit(sql -> LEASE.release(sql, row(), lease.token()));
    }

    public Optional<String> position() {
        return database.autoCommit(
                sql -> read(sql, found -> found.getString("resume_at"), row().and("resume_at IS NOT NULL")));
    }

    /** Changes nothing if it has a position. */
    public void begin(String position) {
        update(new Assignments().set("resume_at = ?", position), row().and("resume_at IS NULL"));
    }

    /** Stores what waits at the source, for every node to show. */
    public void noteBacklog(long backlog, int consumers) {
        update(
                new Assignments()
                        .set("backlog = ?, consumers = ?, measured_at = CURRENT_TIMESTAMP", backlog, consumers),
                row());
    }

    /** By the foremost consumer, so that one which is paused or slow keeps nothing from the others. */
    Room room() {
        // Nothing is gained if a backlog stays in the source database.
        if (receiver.isCapture()) {
            return Room.ENOUGH;
        }
        String topic = receiver.topic();
        String beyond =
                "SELECT g.log_position FROM outbox_log" + database.dialect().nextOfTopic() + " OFFSET ?";
        return database.autoCommit(sql -> {
            OptionalLong cursor = Lanes.ofTopic(sql, topic).stream()
                    .filter(lane -> lane.kind().getsReceived() && lane.isActive())
                    .mapToLong(Lane::cursor)
                    .max();
            if (cursor.isEmpty()) {
                return Room.NO_CONSUMER;
            }
            boolean far = Head.read(sql) - cursor.getAsLong() >= receiver.maxAhead()
                    && !database.dialect()
                            .listGuarded(
                                    sql,
                                    beyond,
                                    row -> true,
                                    topic,
                                    topic,
                                    cursor.getAsLong(),
                                    1,
                                    receiver.maxAhead() - 1)
                            .isEmpty();
            return far ? Room.FAR_BEHIND : Room.ENOUGH;
        });
    }

    /** Stores the events together with the source's position. Returns false, and stores nothing, if the receiver was taken over. */
    boolean append(Taken lease, Append batch, @Nullable String position, SourceReader source) {
        if (receiver.isCapture() && batch.size() > 0) {
            database.transaction(sql -> {
                Head.ensureDestinations(sql, batch.topics());
                return true;
            });
        }
        Assignments changes =
                Stall.cleared(new Assignments().set("resume_at = ?, received = received + ?", position, batch.size()));
        return database.transaction(sql -> {
            boolean owner = LEASE.write(sql, row(), lease.token(), changes);
            if (owner && batch.size() > 0) {
                source.onAppend(sql);
                batch.run(sql, database.dialect(), receiver.isCapture() ? null : Origins.ofReceiver(receiver.name()));
            }
            return owner;
        });
    }

    @Override
    public String toString() {
        return Lane.name(receiver.topic(), Endpoint.receiver(receiver.name()));
    }

    private static <T> Optional<T> read(Sql sql, Sql.Mapper<T> mapper, Where row) throws SQLException {
        return sql.first("SELECT resume_at, stalls FROM outbox_receiver WHERE " + row, mapper, row.values());
    }

    private void update(Assignments changes, Where row) {
        database.autoCommit(
                sql -> sql.update("UPDATE outbox_receiver SET " + changes + " WHERE " + row, changes.values(row)));
    }
}
