package org.eeoutbox.internal.release;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.internal.config.ReceiverSettings;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.log.Head;
import org.jspecify.annotations.Nullable;

/** Adds this node's receivers, and marks any node's as in use or left over. */
record ReceiverSync(Database database, Settings settings) {
    private static final String ADD =
            "INSERT INTO outbox_receiver (topic, name, address, kind, owner, turned_at) VALUES (?, ?, ?, ?, ?, CURRENT_TIMESTAMP)";

    void run(List<Node> nodes) {
        List<Node> running = nodes.stream().filter(Node::running).toList();
        List<ReceiverState> stored = database.autoCommit(ReceiverSync::all);
        if (!missing(stored).isEmpty()) {
            database.transaction(this::add);
        }
        for (ReceiverState receiver : stored) {
            Optional<String> owner = running.stream()
                    .filter(node -> node.declares(receiver))
                    .map(Node::application)
                    .reduce((older, newer) -> newer);
            if (owner.isPresent() && !(receiver.active() && owner.get().equals(receiver.owner()))) {
                set(receiver, "ACTIVE", owner.get());
            } else if (owner.isEmpty()
                    && receiver.active()
                    && ConsumerPlan.hasMovedOn(running, receiver.owner())
                    && leave(receiver)) {
                LaneSync.reportLeftOver(receiver);
            }
        }
    }

    private static List<ReceiverState> all(Sql sql) throws SQLException {
        return ReceiverState.where(sql, new Where("TRUE"));
    }

    private List<ReceiverSettings> missing(List<ReceiverState> stored) {
        return settings.sources().stream()
                .filter(own -> stored.stream()
                        .noneMatch(row -> row.topic().equals(own.topic())
                                && row.name().equals(own.name())
                                && row.address().equals(own.address())))
                .toList();
    }

    private boolean add(Sql sql) throws SQLException {
        Head.lock(sql);
        sql.batch(
                ADD,
                missing(all(sql)),
                own -> List.of(
                        own.topic(),
                        own.name(),
                        own.address(),
                        own.isCapture() ? "CAPTURE" : own.isFeed() ? "FEED" : "BROKER",
                        settings.source()));
        return true;
    }

    /** A node that has started meanwhile may have found the receiver in use, so this looks again once it has written. */
    private boolean leave(ReceiverState receiver) {
        set(receiver, "LEFT_OVER", receiver.owner());
        boolean declared = database.autoCommit(sql -> Nodes.running(sql, receiver.topic())).stream()
                .anyMatch(node -> node.declares(receiver));
        if (declared) {
            set(receiver, "ACTIVE", receiver.owner());
        }
        return !declared;
    }

    private void set(ReceiverState receiver, String state, @Nullable String owner) {
        database.autoCommit(sql -> sql.update(
                "UPDATE outbox_receiver SET state = ?, owner = ?, turned_at = CURRENT_TIMESTAMP WHERE id = ?",
                state,
                owner,
                receiver.id()));
    }
}
