package org.eeoutbox.simulation;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Runs the handlers' calls, and lets one stand still in its open transaction while the world goes on. */
final class HandlerCalls {
    /** Past a turn's deadline, or the turn would wait for the call in real time. */
    private static final long OUTLASTS_TURN_MILLIS = 5100;

    /** Fewer than a consumer's threads, for which a turn would also wait in real time. */
    private static final int MAX_SUSPENDED = 3;

    private final World world;
    private final List<Suspended> suspended = new ArrayList<>();

    /** The marks that open transactions have locked, each a consumer and an event's id. */
    private final Set<List<Object>> lockedMarks = new HashSet<>();

    /** Null while the call that is running has no thread of its own, which most are spared. */
    private CallThread current;

    private record Suspended(SimulatedNode node, CallThread thread, BooleanSupplier mayGoOn, Event committing) {}

    HandlerCalls(World world) {
        this.world = world;
    }

    void execute(SimulatedNode node, Runnable task) {
        if (!suspended.isEmpty() || (world.chance.hasFaults() && world.chance.oneIn(3))) {
            var thread = new CallThread(task, world.journal);
            runOn(thread, thread::resume);
            if (suspended.stream().anyMatch(call -> call.thread() == thread)) {
                world.database.advance(OUTLASTS_TURN_MILLIS);
            }
        } else {
            runOn(null, task);
        }
    }

    private void runOn(CallThread thread, Runnable work) {
        CallThread outer = current;
        current = thread;
        work.run();
        current = outer;
    }

    boolean canSuspend(SimulatedNode node) {
        return current != null
                && suspended.stream().filter(call -> call.node() == node).count() < MAX_SUSPENDED;
    }

    /** The event is given if the call is about to commit it. */
    void suspend(SimulatedNode node, Event committing) {
        suspendUntil(node, () -> true, committing);
    }

    private void suspendUntil(SimulatedNode node, BooleanSupplier mayGoOn, Event committing) {
        suspended.add(new Suspended(node, current, mayGoOn, committing));
        world.database.outsideCall(current::suspend);
    }

    /** Waits here for another transaction's mark, since a wait in the database would stop the whole simulation. */
    void lockMark(SimulatedNode node, List<Object> mark) throws SQLException {
        if (lockedMarks.contains(mark)) {
            if (!canSuspend(node)) {
                throw new SQLException("simulated", "08006");
            }
            world.chance.note("wait for a mark", node + " " + mark);
            suspendUntil(node, () -> !lockedMarks.contains(mark), null);
        }
        lockedMarks.add(mark);
    }

    void unlockMark(List<Object> mark) {
        lockedMarks.remove(mark);
    }

    void resumeOne() {
        List<Suspended> ready = suspended.stream()
                .filter(call -> call.mayGoOn().getAsBoolean()
                        && (call.node().canRun() || !call.node().isAlive()))
                .toList();
        if (!ready.isEmpty()) {
            resume(world.chance.pick(ready));
        }
    }

    private void resume(Suspended call) {
        suspended.remove(call);
        call.node().run(() -> runOn(call.thread(), call.thread()::resume));
    }

    /** No node may be frozen. */
    void finishAll() {
        while (!suspended.isEmpty()) {
            resumeOne();
        }
    }

    /** An erasure would wait for such a call. */
    boolean isCommitting(Event event) {
        return suspended.stream().anyMatch(call -> call.committing() == event);
    }
}
