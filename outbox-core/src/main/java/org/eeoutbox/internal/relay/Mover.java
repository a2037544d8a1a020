package org.eeoutbox.internal.relay;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import org.eeoutbox.internal.lane.Observer;
import org.eeoutbox.internal.log.Moved;
import org.eeoutbox.internal.node.Clock;

/** Moves due events to the log and tells the workers which topics have grown. */
final class Mover {
    /** The first move of a backlog is small, so that sending starts soon. Later ones spread each move's fixed cost. */
    private static final int FIRST_EVENTS = 1000;

    private static final int MAX_EVENTS = 8000;
    private static final long MAX_BYTES = 8 << 20;
    private static final int MAX_HALVINGS = 13;
    private static final Duration LINGER_PER_EVENT = Duration.ofNanos(500_000);
    private static final int MAX_LINGER_MOVES = 10;
    private static final Duration MAX_LINGER = Duration.ofMillis(50);
    private static final Duration WHILE_LOCKED = Duration.ofMillis(4);
    private static final int MAX_TRIES_WHILE_LOCKED = 10;

    private final ClaimingMove move;
    private final Executor threads;
    private final Clock clock;
    private final Observer observer;
    private final WorkerPools workers;
    private final RestoreWatch restores;
    private int halvings;
    private int triesWhileLocked;
    private long headWhileLocked = -1;
    private boolean starved;
    private int limit = FIRST_EVENTS;

    Mover(
            ClaimingMove move,
            WorkerPools workers,
            RestoreWatch restores,
            Executor threads,
            Clock clock,
            Observer observer) {
        this.threads = threads;
        this.restores = restores;
        this.move = move;
        this.clock = clock;
        this.observer = observer;
        this.workers = workers;
    }

    /** Returns whether to move again without being asked. */
    boolean move(Executor afterwards) {
        long start = clock.nanos();
        ClaimingMove.Result result = restores.around(this::moveOnce);
        Duration took = Duration.ofNanos(clock.nanos() - start);
        Moved moved = result.moved();
        limit = moved.events() == limit ? Math.min(2 * limit, MAX_EVENTS) : FIRST_EVENTS;
        // A lone event is sent by this thread, which saves waking another.
        boolean lone = moved.events() == 1 && result.claimed().size() == 1;
        workers.published(moved.topics(), result.claimed(), lone ? afterwards : threads);
        if (moved.events() > 0) {
            observer.backlogChanged();
        }
        boolean locked = moved.more() && moved.events() == 0;
        triesWhileLocked = locked ? triesWhileLocked + 1 : 0;
        starved = locked && isStarved();
        headWhileLocked = locked ? headWhileLocked : -1;
        if (triesWhileLocked > MAX_TRIES_WHILE_LOCKED) {
            triesWhileLocked = 0;
            return false;
        }
        // Several events in a move mean that commits come faster than moves. Letting them gather leaves the database
        // more time for the commits. Above 2,000 events a second the wait feeds itself, and the more so the
        // busier the database is.
        if (locked) {
            clock.sleep(WHILE_LOCKED);
        } else if (!moved.more() && moved.events() > 1) {
            clock.sleep(Collections.min(List.of(
                    LINGER_PER_EVENT.multipliedBy(moved.events()), took.multipliedBy(MAX_LINGER_MOVES), MAX_LINGER)));
        }
        return moved.more();
    }

    /**
     * Whether others take the head's lock one after another, as two captures with a backlog do. The next move then queues
     * for it. It never waits for a lock that is merely kept, since that may be for ever.
     */
    private boolean isStarved() {
        if (triesWhileLocked < 2) {
            return false;
        }
        long before = headWhileLocked;
        headWhileLocked = move.head();
        return before >= 0 && before != headWhileLocked;
    }

    /** After a failure the next is smaller, since a timeout or a full disk may let that through. */
    private ClaimingMove.Result moveOnce() {
        restores.checkIfDue();
        int before = halvings;
        halvings = Math.min(MAX_HALVINGS, before + 2);
        int events = Math.max(1, limit >> before);
        long bytes = MAX_BYTES >> before;
        boolean queues = starved;
        starved = false;
        ClaimingMove.Result moved = queues ? move.runQueued(events, bytes) : move.run(events, bytes, workers.wanted());
        halvings = Math.max(0, before - 1);
        return moved;
    }
}
