package org.eeoutbox.relay;

import java.time.Duration;
import org.eeoutbox.store.Moved;

/** Moves due events to the log and tells the senders which topics have grown. */
final class Mover {
    private static final int MAX_EVENTS = 1000;
    private static final long MAX_BYTES = 8 << 20;
    private static final Duration LINGER = Duration.ofMillis(4);
    private static final int MAX_TRIES_WHILE_LOCKED = 10;

    private final Node node;
    private final Senders senders;
    private int triesWhileLocked;

    Mover(Node node, Senders senders) {
        this.node = node;
        this.senders = senders;
    }

    /** Returns whether to move again without being asked. */
    boolean move() {
        Moved moved = node.store().move(MAX_EVENTS, MAX_BYTES);
        senders.offer(moved.topics());
        if (moved.events() > 0) {
            node.observer().backlogChanged();
        }
        boolean locked = moved.more() && moved.events() == 0;
        triesWhileLocked = locked ? triesWhileLocked + 1 : 0;
        if (triesWhileLocked > MAX_TRIES_WHILE_LOCKED) {
            triesWhileLocked = 0;
            return false;
        }
        // Several events in a move mean that commits come faster than moves. Letting them gather leaves the database
        // more time for the commits.
        if (locked || (!moved.more() && moved.events() > 1)) {
            node.clock().sleep(LINGER);
        }
        return moved.more();
    }
}
