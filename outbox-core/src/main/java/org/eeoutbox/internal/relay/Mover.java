package org.eeoutbox.internal.relay;

import java.time.Duration;
import org.eeoutbox.internal.log.Move;
import org.eeoutbox.internal.log.Moved;
import org.eeoutbox.internal.node.Clock;

/** Moves due events to the log and tells the senders which topics have grown. */
final class Mover {
    /** The first move of a backlog is small, so that sending starts soon. Later ones spread each move's fixed cost. */
    private static final int FIRST_EVENTS = 1000;

    private static final int MAX_EVENTS = 8000;
    private static final long MAX_BYTES = 8 << 20;
    private static final int MAX_HALVINGS = 13;
    private static final Duration LINGER_PER_EVENT = Duration.ofNanos(500_000);
    private static final int MAX_LINGER_EVENTS = 40;
    private static final Duration WHILE_LOCKED = Duration.ofMillis(4);
    private static final int MAX_TRIES_WHILE_LOCKED = 10;

    private final Move move;
    private final Clock clock;
    private final Observer observer;
    private final Crews senders;
    private final RestoreWatch restores;
    private int halvings;
    private int triesWhileLocked;
    private int limit = FIRST_EVENTS;

    Mover(Move move, Crews senders, RestoreWatch restores, Clock clock, Observer observer) {
        this.restores = restores;
        this.move = move;
        this.clock = clock;
        this.observer = observer;
        this.senders = senders;
    }

    /** Returns whether to move again without being asked. */
    boolean move() {
        Moved moved = restores.around(this::moveOnce);
        limit = moved.events() == limit ? Math.min(2 * limit, MAX_EVENTS) : FIRST_EVENTS;
        senders.published(moved.topics());
        if (moved.events() > 0) {
            observer.backlogChanged();
        }
        boolean locked = moved.more() && moved.events() == 0;
        triesWhileLocked = locked ? triesWhileLocked + 1 : 0;
        if (triesWhileLocked > MAX_TRIES_WHILE_LOCKED) {
            triesWhileLocked = 0;
            return false;
        }
        // Several events in a move mean that commits come faster than moves. Letting them gather leaves the database
        // more time for the commits. Above 2,000 events a second the wait feeds itself, up to its cap.
        if (locked) {
            clock.sleep(WHILE_LOCKED);
        } else if (!moved.more() && moved.events() > 1) {
            clock.sleep(LINGER_PER_EVENT.multipliedBy(Math.min(moved.events(), MAX_LINGER_EVENTS)));
        }
        return moved.more();
    }

    /** After a failure the next is smaller, since a timeout or a full disk may let that through. */
    private Moved moveOnce() {
        restores.checkIfDue();
        int before = halvings;
        halvings = Math.min(MAX_HALVINGS, before + 2);
        Moved moved = move.run(Math.max(1, limit >> before), MAX_BYTES >> before);
        halvings = Math.max(0, before - 1);
        return moved;
    }
}
