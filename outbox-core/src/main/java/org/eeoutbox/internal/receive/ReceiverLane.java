package org.eeoutbox.internal.receive;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.eeoutbox.internal.config.ReceiverSettings;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.LaneRow;
import org.eeoutbox.internal.log.Head;
import org.jspecify.annotations.Nullable;

/** A receiver's row among the lanes. Its lease lets one node at a time receive, which is what keeps the order. */
public final class ReceiverLane {
    private static final String STALL = """
            UPDATE outbox_lane SET stalls = stalls + 1, stalled_since = COALESCE(stalled_since, CURRENT_TIMESTAMP),
                   stall_reason = ?, retry_at = %s, turned_at = CURRENT_TIMESTAMP
             WHERE topic = ? AND token = ?""".formatted(Sql.LATER);

    private static final String FLOWING = ", stalls = 0, stalled_since = NULL, stall_reason = NULL, retry_at = NULL";

    private final Database database;
    private final ReceiverSettings receiver;
    private final Settings settings;
    private final Runnable beforeAppend;
    private final Consumer<Set<String>> afterAppend;
    private final String key;

    /** This node's lease, and where the last node got to. */
    record Claim(UUID token, @Nullable String position, int stalls) {}

    /** How the topic's consumers stand. */
    enum Room {
        ENOUGH,
        FAR_BEHIND,
        NO_CONSUMER
    }

    public ReceiverLane(
            Database database,
            ReceiverSettings receiver,
            Settings settings,
            Runnable beforeAppend,
            Consumer<Set<String>> afterAppend) {
        this.database = database;
        this.receiver = receiver;
        this.settings = settings;
        this.beforeAppend = beforeAppend;
        this.afterAppend = afterAppend;
        key = receiver.lane().key();
    }

    ReceiverSettings settings() {
        return receiver;
    }

    /** A node that was started with another source than the latest leaves the lane alone. */
    Optional<Claim> claim() {
        var row = new Where(
                "topic = ? AND destination = ? AND " + LaneRow.ACTIVE,
                key,
                receiver.from().destination());
        return database.autoCommit(sql -> {
            Optional<UUID> token =
                    LaneRow.LEASE.take(sql, row, settings.relay().lease(), Map.of("node", settings.node()));
            return token.isEmpty()
                    ? Optional.empty()
                    : sql.first(
                            "SELECT resume_at, stalls FROM outbox_lane WHERE topic = ?",
                            found -> new Claim(token.get(), found.getString(1), found.getInt(2)),
                            key);
        });
    }

    /** Returns false if the lane was paused or taken over. If the source has answered, that ends a stall. */
    boolean renew(Claim claim, boolean answered) {
        String renew = "UPDATE outbox_lane SET lease_until = " + Sql.LATER + ", turned_at = CURRENT_TIMESTAMP"
                + (answered ? FLOWING : "") + " WHERE topic = ? AND token = ? AND destination = ? AND NOT paused";
        return database.autoCommit(sql -> sql.update(
                        renew,
                        settings.relay().lease().toMillis(),
                        key,
                        claim.token(),
                        receiver.from().destination()))
                == 1;
    }

    void stall(Claim claim, String reason, Duration retryIn) {
        database.autoCommit(sql -> sql.update(STALL, reason, retryIn.toMillis(), key, claim.token()));
    }

    void release(Claim claim) {
        database.autoCommit(sql -> LaneRow.LEASE.release(sql, new Where("topic = ?", key), claim.token()));
    }

    /** By the foremost consumer, so that one which is paused or slow keeps nothing from the others. */
    Room room() {
        // Nothing is gained if a backlog stays in the source database.
        if (receiver.isCapture()) {
            return Room.ENOUGH;
        }
        String beyond =
                "SELECT g.log_position FROM outbox_log" + database.dialect().nextOfTopic() + " OFFSET ?";
        return database.autoCommit(sql -> {
            OptionalLong cursor = LaneRow.ofTopic(sql, receiver.topic()).stream()
                    .filter(lane -> lane.name().isConsumer() && !lane.isLeftOver())
                    .mapToLong(LaneRow::cursor)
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
                                    receiver.topic(),
                                    receiver.topic(),
                                    cursor.getAsLong(),
                                    1,
                                    receiver.maxAhead() - 1)
                            .isEmpty();
            return far ? Room.FAR_BEHIND : Room.ENOUGH;
        });
    }

    /** Stores the events together with the source's position. Returns false, and stores nothing, if the lane was taken over. */
    boolean append(Claim claim, List<Received> batch, @Nullable String position, Inlet source) {
        beforeAppend.run();
        Set<String> topics =
                batch.stream().map(received -> received.event().topic()).collect(Collectors.toSet());
        boolean owner = database.transaction(sql -> {
            String fence = "UPDATE outbox_lane SET resume_at = ?, sent = sent + ?" + FLOWING
                    + " WHERE topic = ? AND token = ? AND destination = ?";
            if (sql.update(
                            fence,
                            position,
                            batch.size(),
                            key,
                            claim.token(),
                            receiver.from().destination())
                    == 0) {
                return false;
            }
            if (!batch.isEmpty()) {
                source.onAppend(sql);
                new Append(batch)
                        .run(
                                sql,
                                database.dialect(),
                                receiver.isCapture() ? null : receiver.lane().target(),
                                topics);
            }
            return true;
        });
        if (owner && !batch.isEmpty()) {
            afterAppend.accept(topics);
        }
        return owner;
    }
}
